import { once } from "node:events";
import spawn from "cross-spawn";
import { messageOf } from "../base/errors.ts";
import { oneLine, shorten } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Track } from "../runs/loop.ts";
import { KEPT_CHARACTERS } from "../runs/process/output.ts";
import { pathForProgram } from "../runs/process/program-path.ts";
import { withoutShim } from "../runs/process/without-shim.ts";
import { programOf } from "../runs/rights/permit.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { redacted } from "../secrets/redactor.ts";
import { countOne } from "../settings/hourly-count.ts";
import { withoutCallerVariables } from "../settings/variables.ts";
import { ringBell } from "../store/sessions/presence-files.ts";
import type { Courier } from "./courier.ts";
import { plan } from "./plan.ts";
import { hostIdOf } from "./reach.ts";
import { refOf, type Step } from "./step.ts";
import { folderOf } from "./turns.ts";

type Wake = Extract<Step, { kind: "wake" }>;

/** `codex queue` takes about 5 s without its daemon. */
const COMMAND_TIMEOUT_MS = 30_000;

/** Wakes an idle session if that is still due. That is only an attempt: what the session does next is the evidence. */
export async function wakeSession(due: Wake, courier: Courier, track: Track): Promise<void> {
  let taken: { step: Wake; uncount(): void } | undefined;
  try {
    await courier.record((view) => {
      taken?.uncount();
      const step = plan(view, courier).find(
        (step): step is Wake => step.kind === "wake" && step.session.id === due.session.id && step.at <= view.now,
      );
      const uncount = step && countOne("idle-wakes", courier.paths, courier.config.wake.idleWakesPerHour);
      taken = uncount && { step, uncount };
      return taken ? attempts(taken.step, "dispatching", taken.step.waker.title) : [];
    });
  } catch (error) {
    taken?.uncount();
    throw error;
  }
  if (taken) track(carryOut(taken.step, courier));
}

async function carryOut(step: Wake, courier: Courier): Promise<void> {
  try {
    await useChannel(step, courier);
  } catch (error) {
    const detail = `${step.waker.title}: ${shorten(oneLine(messageOf(error)), 200)}`;
    if (courier.store.hasFolder()) await courier.record(() => attempts(step, "failed", detail));
  }
}

async function useChannel(step: Wake, anyCourier: Courier): Promise<void> {
  const { session, waker } = step;
  if (waker.kind === "bell") {
    if (!ringBell(anyCourier.paths.data, session.id)) throw new Error("its bell file cannot be written");
    return;
  }
  const courier = await forFolder(folderOf(step, anyCourier.store.state), anyCourier);
  // The name's own settings may point at another copy of the host, or another CODEX_HOME.
  const found = [session.name, session.host ?? ""]
    .map((name) => programOf(name, courier))
    .find((found) => typeof found !== "string" && found.host?.waker === waker);
  if (typeof found !== "object" || !found.program) throw new Error(`the program of ${session.host} was not found`);

  const env = { ...withoutCallerVariables(courier.env), ...pathForProgram(found, courier.env), ...found.settings.env };
  const command = withoutShim({ program: found.program, args: waker.args(hostIdOf(session)), env });
  const child = spawn(command.program, command.args, {
    cwd: courier.paths.trusted,
    env: command.env,
    stdio: ["ignore", "ignore", "pipe"],
    timeout: COMMAND_TIMEOUT_MS,
    signal: courier.signal,
    windowsHide: true,
  });
  let complaint = "";
  child.stderr?.setEncoding("utf8").on("data", (text: string) => {
    complaint = (complaint + text).slice(-KEPT_CHARACTERS);
  });
  const [code, signal] = await once(child, "exit");
  child.stderr?.destroy();
  if (code !== 0)
    throw new Error(redacted(complaint, env).slice(-200).trim() || (signal ? "no answer" : `exit code ${code}`));
}

function attempts({ items, session }: Wake, outcome: "dispatching" | "failed", detail: string): BoardEvent[] {
  const attempt = { type: "delivery.attempted", channel: "wake", session: session.id, outcome, detail } as const;
  return items.map((item) => ({ ...attempt, ...refOf(item) }));
}
