import { type Block, bold, plain } from "./lines.ts";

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
      ["a", "answer a question, a blocker or a message"],
      ["y b", "approve; send back for changes"],
      ["r x o", "reassign; cancel a task or a run; reopen"],
      ["c w", "comment; wake the agent that it waits for"],
      ["t d f", "take, finish or decline your own task; d also dismisses"],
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
