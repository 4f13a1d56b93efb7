import { expect } from "vitest";
import { checkpoint } from "../../src/features/guidance/checkpoints.ts";
import { readGuidance } from "../../src/features/guidance/guidance.ts";
import { guide } from "../../src/features/guidance/guide.ts";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

function advised(box) {
  const board = openBoard(box);
  return {
    ask: (...questions) => board.call("advisor", guide, { to: "codex", directive: "Go on", questions, wake: false }),
    read: () => board.call("codex", readGuidance),
    answer: (...answers) => board.call("codex", checkpoint, { summary: "Done", answers, wake: false }),
  };
}

test("each answer names its question, in text and in JSON, and in an export", async ({ box }) => {
  await advised(box).ask("Is the cache needed?", "Which database?");
  const { stdout } = await box.run("guidance --as codex");
  await box.json(["checkpoint", "--as", "codex", "--summary", "S", "--answer", "1.2: SQLite", "--answer", "1.1: No"]);
  expect((await box.run("checkpoints --as advisor")).stdout).toContain(
    'Question 1.2: "Which database?"\nAnswer to 1.2: "SQLite"\nQuestion 1.1: "Is the cache needed?"\nAnswer to 1.1: "No"',
  );
  expect(stdout).toContain('Question 1.2: "Which database?"');
  const answered = [
    { guidance: "1", number: 2, question: "Which database?", answer: "SQLite" },
    { guidance: "1", number: 1, question: "Is the cache needed?", answer: "No" },
  ];
  expect(await box.json("show 2")).toMatchObject({ answers: ["SQLite", "No"], answered });

  const file = box.write("export.json", (await box.run("export -")).stdout);
  const env = { AGENTBRIDGE_HOME: box.folder("other") };
  await box.json(["import", file], { env });
  expect(await box.json("show 2", { env })).toMatchObject({ answered });
});

test("an answer that could be for either of two questions is refused, with the questions", async ({ box }) => {
  const { ask, read, answer } = advised(box);
  await ask("Cache?", "Database?");
  await read();
  const message = expect.stringContaining('1.1: "Cache?"\n1.2: "Database?"');
  await expect(answer("Yes")).rejects.toMatchObject({ code: "AMBIGUOUS", message });
  await expect(answer("Yes", "SQLite")).rejects.toMatchObject({ code: "AMBIGUOUS", message });
  await expect(answer("1.3: Yes")).rejects.toMatchObject({ code: "NOT_FOUND", message });
});

test("an answer needs no number where only one question is open, unless that one is unseen", async ({ box }) => {
  const { ask, read, answer } = advised(box);
  await ask("Cache?");
  expect((await answer("Yes")).asked).toEqual([{ guidance: "1", number: 1, text: "Cache?" }]);
  await ask("Database?");
  await expect(answer("No, after all")).rejects.toMatchObject({ code: "AMBIGUOUS" });
  await read();
  expect((await answer("SQLite")).asked).toEqual([{ guidance: "3", number: 1, text: "Database?" }]);
});
