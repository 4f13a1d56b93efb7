import fc from "fast-check";
import { expect, test } from "vitest";
import { clean } from "../../src/features/care/clean.ts";
import { checkIn } from "../../src/features/inbox/check-in.ts";
import { inbox, show } from "../../src/features/items/read.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { hostNamed } from "../../src/hosts/registry.ts";
import { archivedTasks } from "../../src/store/board-store.ts";
import { expectJournalToGiveTheRest, journalLines } from "../support/data-folder.js";
import { openBoard } from "../support/in-process.js";
import { SEED } from "../support/random.js";
import { Scratch } from "../support/scratch.js";

/** Steps that have a chance in each status, so that most operations are stored. The more often listed, the likelier. */
const LIKELY = {
  pending: ["claim", "claim", "claim", "question", "fail", "cancel", "reassign"],
  working: ["question", "review", "review", "done", "release", "claim", "comment"],
  input_required: ["answer", "answer", "cancel"],
  review_requested: ["approve", "changes"],
  changes_requested: ["claim", "reassign"],
};
const SENDERS = new Set(["answer", "cancel", "reassign", "reopen"]);

const name = fc.constantFrom("claude", "codex");
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const text = fc.oneof(
  fc.string({ unit: "binary", minLength: 1 }).map((value) => `x${value}`),
  fc.integer({ min: 100, max: 400 }).map((times) => '語😀"\n\\'.repeat(times)),
);
const operation = fc.record({
  kind: fc.constantFrom("send", "send", ...Array(8).fill("change"), "inbox", "show", "hook", "hook", "clean"),
  // Two long-lived processes, and commands that start from the files.
  process: fc.constantFrom(0, 1, "new"),
  as: name,
  session: maybe(fc.constantFrom("a", "b")),
  to: maybe(name),
  reviewer: maybe(name),
  key: maybe(fc.constantFrom("k1", "k2")),
  body: text,
  event: fc.constantFrom("SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"),
  taskChoice: fc.noBias(fc.nat(1000)),
  actionChoice: fc.noBias(fc.nat(1000)),
});

async function perform(board, { kind, as, session, to, reviewer, key, body, event, taskChoice, actionChoice }) {
  const caller = (who) => ({ as: who, session: session && `${who}-${session}` });
  await board.store.refresh();
  const tasks = [...board.store.state.tasks.values(), ...(await archivedTasks(board.store))];
  const task = tasks[taskChoice % tasks.length];
  if (kind === "send" || !task) return board.call(caller(as), send, { subject: "work", to, reviewer, key, body });
  if (kind === "inbox") return board.call(caller(as), inbox);
  if (kind === "show") return board.call(caller(as), show, task.id);
  if (kind === "clean") return board.call(caller(as), clean, { all: true });
  if (kind === "hook") {
    const host = hostNamed(as);
    const call = host.hook.parse({ session_id: `${as}-${session ?? "a"}`, hook_event_name: event });
    const speaker = { fitting: ({ tasks }) => ({ posts: [], tasks: tasks.slice(0, 1) }), say: async () => true };
    return board.call({ via: "hook", host, hostSession: call.session }, checkIn, call, speaker);
  }
  const actions = LIKELY[task.status] ?? ["reopen", "reopen", "comment"];
  const action = actions[actionChoice % actions.length];
  const who = SENDERS.has(action) ? task.from : task.status === "review_requested" ? task.reviewer : task.to;
  return board.call(caller(who ?? as), change, { action, id: task.id, body, to: to ?? as });
}

test("after any operations, replaying the journal from nothing gives board.json and the archive", async () => {
  const stored = new Set();
  const property = fc.asyncProperty(
    fc.array(operation, { minLength: 1, maxLength: 80, size: "max" }),
    async (steps) => {
      const box = new Scratch();
      try {
        const longLived = [openBoard(box), openBoard(box)];
        for (const step of steps) {
          const board = longLived[step.process] ?? openBoard(box);
          await perform(board, step).catch((error) => {
            if (error.code !== "CONFLICT" && error.code !== "NOT_ALLOWED") throw error;
          });
          expect(board.warnings.filter((warning) => !warning.includes("approve its own work"))).toEqual([]);
        }
        await expectJournalToGiveTheRest(box);
        for (const line of journalLines(box)) {
          for (const { type, action } of JSON.parse(line).events) stored.add(action ?? type);
        }
      } finally {
        box.remove();
      }
    },
  );
  await fc.assert(property, { seed: SEED, numRuns: 40 });

  // The property says little unless the operations got this far.
  const reached = [
    ...Object.values(LIKELY).flat(),
    ...["reopen", "task.archived", "task.restored", "delivery.acknowledged", "delivery.attempted"],
    ...["session.seen", "session.told", "session.ended"],
  ];
  expect(reached.filter((kind) => !stored.has(kind))).toEqual([]);
});
