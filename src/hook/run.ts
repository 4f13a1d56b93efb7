import { readLoosely } from "../args/tokens.ts";
import { noting } from "../base/faults.ts";
import { badInput } from "../base/input.ts";
import { type Context, callerViewOf, connect, record, withContext } from "../context/context.ts";
import { checkIn } from "../features/inbox/check-in.ts";
import { judgeEdit } from "../features/reservations/edit-guard.ts";
import { claude } from "../hosts/claude/host.ts";
import { editedPaths } from "../hosts/common/edits.ts";
import { showsPrompt } from "../hosts/common/hook-format.ts";
import { type HookReply, MOMENTS } from "../hosts/common/host.ts";
import { callsTheBoard, isOneOff } from "../hosts/common/one-off.ts";
import { HOSTS, hostNamed } from "../hosts/registry.ts";
import { errorText, jsonText, withFlags } from "../replies/reply.ts";
import { print } from "../system/print.ts";
import { reportFailure } from "./failure.ts";
import { readConfirmation, readHookInput } from "./input.ts";
import { fitting, newsText } from "./news.ts";

/** Stands for whichever host has loaded our plugin. */
const PLUGIN = "plugin";

/** No trouble changes the exit code from 0: with 2, a host would swallow its user's prompt. */
export async function runHook(argv: string[]): Promise<void> {
  try {
    await checkInFor(argv);
  } catch (error) {
    await reportFailure("checking a session in", error);
  }
}

async function checkInFor(args: string[]): Promise<void> {
  // Not strict, so that a hook line written for a later release still checks in.
  const { values, words } = readLoosely(args, "as", "project");
  const { as, project } = values;
  const name = words[1]?.toLowerCase();
  if (name !== PLUGIN && !hostNamed(name)?.hook) {
    const names = HOSTS.filter(({ hook }) => hook).map(({ name }) => name);
    throw badInput("The hook needs the name of a host that it supports.", `Use one of: ${names.join(", ")}.`);
  }
  const input = await readHookInput();
  const host = name === PLUGIN ? (HOSTS.find(({ hook }) => hook?.isOwn?.(input)) ?? claude) : hostNamed(name);
  if (!host?.hook || host.hook.isBorrowed?.(input, process.env)) return;
  const call = host.hook.parse(
    input,
    MOMENTS.find((moment) => moment === words[2]),
  );
  if (!call)
    throw badInput(
      `Standard input was not a hook call from ${host.name}.`,
      "This command is for hosts to run. To check in by hand, run `agentbridge inbox`.",
    );

  const isPrompting = showsPrompt(input);
  if (isPrompting !== undefined && call.moment !== "stop") call.moment = "other";

  const { reply, edits } = host.hook;
  const edited = edits && editedPaths(input, edits.tools);
  const connection = connect(
    process.env,
    (message) => void print(2, errorText({ message, next: "" }, withFlags({})).trimEnd()),
  );
  const request = {
    via: "hook",
    as,
    project,
    host,
    hostSession: call.session,
    isNewWindow: call.isNewWindow,
    isStart: call.moment === "start",
    isOneOff: () => !callsTheBoard(host, input) && isOneOff(host, input, process.env),
    cwd: call.cwd ?? process.cwd(),
  } as const;
  const checkedIn = await withContext(connection, request, async (context) => {
    // A host also says that it is idle after a turn that has ended as usual, whose question to the person must stand.
    if (isPrompting === false && isIdle(context, call.session)) call.moment = "other";
    await checkIn(context, call, {
      fitting,
      async say({ news, bell }) {
        const { refusal, warning } = edited ? await judgeEdit(context, call.moment, edited) : {};
        const text = [warning, news && newsText(news, context)].filter(Boolean).join("\n") || undefined;
        if (refusal && edits) return answer(edits.refuse(call, refusal)).then(() => false);
        if (!text && !bell) return false;
        const isWritten = await answer(reply(call, { text, bell }));
        return isWritten && (!news || input.confirms !== true || (await readConfirmation()));
      },
    });
    return context;
  });
  if (isPrompting) await notePrompt(checkedIn);
}

function isIdle(context: Context, hostSession: string): boolean {
  const { actor, presence } = callerViewOf(context);
  return presence.ofSession({ id: actor.session ?? hostSession }).activity === "idle";
}

/** After the hook's own signs of life, since any later one says that the prompt has been answered. */
async function notePrompt(context: Context): Promise<void> {
  const { actor, isBystander, runLevel } = context.caller;
  const { session } = actor;
  if (!session || isBystander || runLevel) return;
  await record(context, () => ({ events: [{ type: "session.prompted", session }] }), "note").catch(
    noting("noting a window's prompt"),
  );
}

/** Resolves to whether all of it was written. */
async function answer({ stdout, stderr, exitCode }: HookReply): Promise<boolean> {
  const isWritten = (!stdout || (await print(1, jsonText(stdout)))) && (!stderr || (await print(2, stderr)));
  process.exitCode = exitCode;
  return isWritten;
}
