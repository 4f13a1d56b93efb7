import { type DoctorRequest, doctor } from "../features/install/doctor.ts";
import { doctorReply } from "../features/install/doctor-reply.ts";
import { jsonText, plainText, withFlags } from "../replies/reply.ts";
import { print } from "../system/print.ts";
import type { GlobalOptions } from "./command.ts";

export async function runDoctor(options: DoctorRequest & GlobalOptions): Promise<void> {
  // An interrupted doctor first ends the programs that it started, and removes their scratch boards.
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort(name));
  const diagnosis = await doctor(options, process.env, process.cwd(), interrupted.signal);
  if (interrupted.signal.aborted) return void process.kill(process.pid, interrupted.signal.reason);

  const reply = doctorReply(diagnosis);
  await print(1, options.json ? jsonText(reply.json()) : plainText(reply, withFlags({})));
  process.exitCode = diagnosis.ok ? 0 : 1;
}
