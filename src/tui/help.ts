import { keyedActions } from "../board/tasks/action-wording.ts";
import { type Block, bold, plain } from "./parts/lines.ts";

const KEYS_A_LINE = 3;

const KEYS: [heading: string, keys: [string, string][]][] = [
  [
    "Moving",
    [
      ["1-5 Tab ← →", "change the tab"],
      ["↑ ↓ j k", "move; also PgUp, PgDn, Home and End"],
      ["Enter Esc", "open the item, which acknowledges it; go back"],
      ["/ R W q", "search; the report; the worktrees; quit"],
    ],
  ],
  [
    "Acting",
    [
      ["s e B", "send a task; edit it; change its budget"],
      ["y A n", "allow what a run asks for; allow it always; deny it"],
      ...actionKeys(),
      ["a d x", "also answer a blocker or a message; dismiss; cancel a run"],
      ["w", "wake the agent that a task waits for"],
      ["m g", "message or guide the selected agent"],
      ["p P", "pause; resume"],
    ],
  ],
  [
    "In a diff",
    [
      ["v", "open the task's diff, or read it again"],
      ["n p f l", "the next file; the one before; the list of files; the log"],
      ["] [", "the next change; the one before"],
      ["s", "only what is new since the last round, or all again"],
      ["c y b", "comment on the line; approve; send back"],
    ],
  ],
  [
    "In a form",
    [
      ["Enter", "go on, and submit from the last field"],
      ["Ctrl-S Esc", "submit from any field; leave it, and keep the draft"],
      ["Tab ↑ ↓", "change the field"],
      ["Ctrl-O", "show all that the command takes"],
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
