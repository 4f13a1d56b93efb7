import { hasLostOutput, isTerminal, print } from "../system/print.ts";

/** What a command line is run with. Only a verb that prints for itself reaches past it, to the process. */
export interface Io {
  env: NodeJS.ProcessEnv;
  cwd(): string;
  stdin(): AsyncIterable<Buffer> | Iterable<Buffer>;
  print(fd: 1 | 2, line: string): Promise<unknown>;
  /** Whether something that was meant for stdout has not been written. */
  hasLostOutput(): boolean;
  /** The width of stdout, if that is a terminal. */
  columns(): number | undefined;
  setExitCode(code: number): void;
}

export const PROCESS_IO: Io = {
  env: process.env,
  cwd: () => process.cwd(),
  stdin: () => process.stdin,
  print,
  hasLostOutput,
  columns: () => (isTerminal(1) ? process.stdout.columns || 80 : undefined),
  setExitCode(code) {
    process.exitCode = code;
  },
};
