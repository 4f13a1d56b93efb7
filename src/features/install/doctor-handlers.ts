import type { Context } from "../../context/context.ts";
import { jsonText, plainText, withFlags } from "../../replies/reply.ts";
import { print } from "../../system/print.ts";
import type { Call, Terminal } from "../../verbs/verb.ts";
import { type DoctorRequest, doctor } from "./doctor.ts";
import { doctorReply } from "./doctor-reply.ts";

export async function runDoctor(request: DoctorRequest, { options }: Terminal): Promise<void> {
  // An interrupted doctor first ends the programs that it started, and removes their scratch boards.
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupted.abort(name));
  const diagnosis = await doctor(request, process.env, process.cwd(), interrupted.signal);
  if (interrupted.signal.aborted) return void process.kill(process.pid, interrupted.signal.reason);

  const reply = doctorReply(diagnosis);
  await print(1, options.json ? jsonText(reply.json()) : plainText(reply, withFlags({})));
  process.exitCode = diagnosis.ok ? 0 : 1;
}

export async function diagnose({ env, location }: Context, request: DoctorRequest, { signal }: Call) {
  return doctorReply(await doctor(request, env, location.folder, signal));
}
