import { keyedActions } from "../board/tasks/action-wording.ts";
import { type Block, bold, plain } from "./lines.ts";

const KEYS_A_LINE = 3;

const KEYS: [heading: string, keys: [string, string][]][] = [
  [
    "Moving",
    [
      ["1-5 Tab ← →", "change the tab"],
      ["↑ ↓ j k", "move; also PgUp, PgDn, Home and End"],
      ["Enter Esc", "open the item, which acknowledges it; go back"],
      ["/ q", "search; quit"],
    ],
  ],
  [
    "Acting",
    [
      ["s", "send a task"],
      ...actionKeys(),
      ["a d x", "also answer a blocker or a message; dismiss; cancel a run"],
      ["w", "wake the agent that a task waits for"],
      ["m g", "message or guide the selected agent"],
    ],
  ],
  [
    "In a form",
    [
      ["Enter Esc", "go on or submit; leave it, and keep the draft"],
      ["Tab ↑ ↓", "change the field"],
      ["Ctrl-J", "start a new line; also Alt-Enter"],
      ["Ctrl-W U K", "delete a word, to the start, to the end"],
    ],
  ],
];

export const HELP: Block[] = KEYS.flatMap(([heading, keys]) => [
  [bold(heading)],
  ...keys.map(([key, what]): Block => [{ text: `  ${key}`.padEnd(15), tone: "accent" }, plain(what)]),
]);

function actionKeys(): [string, string][] {
  const all = keyedActions();
  return Array.from({ length: Math.ceil(all.length / KEYS_A_LINE) }, (_, line) => {
    const some = all.slice(line * KEYS_A_LINE, (line + 1) * KEYS_A_LINE);
    return [some.map(({ key }) => key).join(" "), some.map(({ verb }) => verb).join("; ")];
  });
}
