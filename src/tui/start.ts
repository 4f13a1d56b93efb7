import { isatty } from "node:tty";
import { badInput } from "../base/input.ts";
import { requireRun } from "../features/items/find-run.ts";
import { jsonText } from "../replies/reply.ts";
import { print } from "../system/print.ts";
import { Access, type Flags } from "./access.ts";
import { App } from "./app.ts";
import { still } from "./once.ts";
import { draw } from "./parts/draw.tsx";
import { loadLayoutEngine } from "./parts/layout-engine.ts";
import { flow } from "./parts/lines.ts";
import type { Target } from "./parts/list.ts";
import { acknowledge } from "./press.ts";
import { survey } from "./survey.ts";
import { View } from "./view.ts";

export interface TuiOptions extends Flags {
  once?: boolean;
  run?: string;
  json?: boolean;
}

const WIDTHS = { least: 24, piped: 100, most: 500 };

export async function startTui(options: TuiOptions): Promise<void> {
  const access = new Access(options);
  // What is wrong with the command line or the board is said before the screen is taken.
  const [{ context, run, seen }] = await Promise.all([
    access.read(async (context) => {
      const id = options.run === undefined ? undefined : (await requireRun(context, options.run)).id;
      if (!options.once) requireTerminal(options);
      const run: Target | undefined = id === undefined ? undefined : { kind: "run", id };
      return { context, run, seen: await survey(context) };
    }),
    loadLayoutEngine(),
  ]);

  if (options.once) {
    const wanted =
      (isatty(1) && process.stdout.columns) || Number.parseInt(process.env.COLUMNS ?? "", 10) || WIDTHS.piped;
    const width = Math.max(WIDTHS.least, Math.min(WIDTHS.most, wanted));
    const frame = await still(context, seen, width, run);
    const warnings = access.takeWarnings().map((text) => ({ text, tone: "attention" as const }));
    const lines = draw(
      { ...frame, footer: flow([...seen.limits, ...warnings], width) },
      { isPlain: options.json || !isatty(1) },
    );
    return void (await print(1, options.json ? jsonText({ lines }) : lines.join("\n")));
  }

  const view = new View(seen);
  if (run) {
    await access.act((context) => acknowledge(run, context));
    view.goTo("runs");
    view.open(run);
  }
  await new App(view, access, context).run();
}

function requireTerminal({ json }: TuiOptions): void {
  if (json) throw badInput("tui prints JSON only with --once.", "Run `agentbridge tui --once --json`.");
  if (isatty(0) && isatty(1) && process.env.TERM !== "dumb") return;
  throw badInput(
    "tui needs a terminal for its screen and its keys.",
    "Run `agentbridge tui --once` to print one frame.",
  );
}
