import { readLoosely } from "../args/tokens.ts";
import { badInput } from "../base/input.ts";
import { oneLine, printable } from "../base/text.ts";
import { hasReset } from "../board/model/meters.ts";
import { connect, withContext } from "../context/context.ts";
import { noteMeters } from "../features/limits/meters.ts";
import { claude } from "../hosts/claude/host.ts";
import { parseStatus, type Status } from "../hosts/claude/status-line.ts";
import { pressureText } from "../replies/pressure.ts";
import { print } from "../system/print.ts";
import { reportFailure } from "./failure.ts";
import { readHookInput } from "./input.ts";

const SHORT_NAMES = new Map([
  ["five_hour", "5h"],
  ["seven_day", "7d"],
]);

/** No trouble changes the exit code from 0, at which alone the host shows the line. */
export async function runStatusLine(args: string[]): Promise<void> {
  try {
    const { as } = readLoosely(args, "as").values;
    const { session, cwd = process.cwd(), ...meters } = parseStatus(await readHookInput());
    if (!session)
      throw badInput(
        "Standard input was not from Claude Code's status line.",
        'Name this command under "statusLine" in its settings.json. To see the quota, run `agentbridge quota`.',
      );
    // First, so that it shows whatever state the board is in.
    await print(1, lineOf(meters));
    const caller = {
      via: "cli",
      as,
      host: claude,
      hostSession: session,
      cwd,
    } as const;
    const folder = process.env.CLAUDE_CONFIG_DIR;
    await withContext(
      connect(process.env, () => {}),
      caller,
      (context) => noteMeters(context, claude, { ...meters, folder }),
    );
  } catch (error) {
    await reportFailure("recording the quota", error);
  }
}

function lineOf({ context, windows }: Status): string {
  const left = windows
    .filter((window) => !hasReset(window, Date.now()))
    .map(
      ({ name, usedPercent }) => `${SHORT_NAMES.get(name) ?? name} ${Math.max(0, Math.floor(100 - usedPercent))}% left`,
    );
  return printable(oneLine([`context ${context ? pressureText(context) : "empty"}`, ...left].join(" | ")));
}
