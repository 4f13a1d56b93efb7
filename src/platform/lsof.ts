import { SYSTEM } from "./facts.ts";

export interface OpenFile {
  pid: number;
  isWritten: boolean;
  path: string;
}

/** It can hang on a network disk that has gone. */
const TIMEOUT_MS = 5000;

/** The open files that all of `filters` select. macOS has no other way to tell, and elsewhere none are found. */
export function lsof(...filters: string[]): OpenFile[] {
  if (SYSTEM !== "darwin") return [];
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { cwd: "/", env: {}, encoding: "latin1", timeout: TIMEOUT_MS, maxBuffer: 1e8 } as const;
  const { stdout } = spawnSync("/usr/sbin/lsof", ["-nPw", "-Fpan", "-a", ...filters], options);
  const files: OpenFile[] = [];
  let [pid, isWritten] = [0, false];
  for (const line of (stdout ?? "").split("\n")) {
    if (line[0] === "p") pid = Number(line.slice(1));
    else if (line[0] === "a") isWritten = /[wu]/.test(line);
    else if (line[0] === "n") files.push({ pid, isWritten, path: unescaped(line.slice(1)) });
  }
  return files;
}

function unescaped(name: string): string {
  const bytes = name.replace(/\\x(\w\w)/g, (_, digits) => String.fromCharCode(Number.parseInt(digits, 16)));
  return Buffer.from(bytes, "latin1").toString();
}
