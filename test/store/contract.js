// What every implementation of the journal has to do. `places` are two machines that have one board.
import { expect } from "vitest";
import { expectJournalToGiveTheRest, subjects } from "../support/data-folder.js";
import { until } from "../support/scratch.js";

const quietly = (box, command) => box.json(`${command} --no-wake`);
const hasTask = (box, id) => until(async () => (await box.run(`why ${id}`)).code === 0);

export function journalContract(test) {
  test("racing writes each get a place of their own, and every reader has them in one order", async ({ places }) => {
    const sends = Array.from({ length: 12 }, (_, n) => quietly(places[n % 2], `send --to pi --subject Job-${n}`));
    const expected = Object.fromEntries((await Promise.all(sends)).map(({ id, subject }) => [id, subject]));
    expect(Object.keys(expected)).toHaveLength(12);
    for (const box of places) {
      await hasTask(box, "12");
      expect(await subjects(box)).toEqual(expected);
    }
  });

  test("a claim has one winner, and a key makes one task", async ({ places }) => {
    const sent = await Promise.all([...places, ...places].map((box) => quietly(box, "send --subject Once --key once")));
    expect(sent.map(({ id }) => id)).toEqual(["1", "1", "1", "1"]);
    const names = ["claude", "codex", "gemini", "pi", "kilo", "opencode"];
    const claims = await Promise.all(names.map((name, n) => places[n % 2].run(`claim 1 --as ${name}`)));
    expect(claims.filter(({ code }) => code === 0)).toHaveLength(1);
    expect(claims.filter(({ code }) => code === 4 || code === 5)).toHaveLength(5);
  });

  test("a reader that waits hears of a write, and its receipt counts at once", async ({ places: [here, there] }) => {
    await quietly(here, "send --to pi --subject Job");
    const waiting = here.json("wait 1");
    await there.json("claim 1 --as pi");
    await quietly(there, "done 1 --as pi --result Finished");
    expect(await waiting).toMatchObject({ status: "completed", result: "Finished" });
    expect((await here.json("inbox")).total).toBe(0);
    await until(async () => (await there.json("status --oneliner")).waiting === 0);
  });

  test("a commit of several megabytes is stored whole, and the journal alone gives the rest", async ({
    places: [here, there],
  }) => {
    const body = (n) => `${n} ${"界".repeat(60_000)} end`;
    const issues = Array.from({ length: 16 }, (_, n) => ({
      id: `bd-${n}`,
      title: `Job ${n}`,
      status: "open",
      created_at: "2026-01-05T09:30:00Z",
      description: body(n),
      // A task is never cut in two, so this makes one commit of several megabytes.
      comments: Array(n === 15 ? 15 : 0).fill({ text: body(n), created_at: "2026-01-05T09:30:00Z" }),
    }));
    await here.json(["import", here.write("issues.jsonl", issues.map((issue) => JSON.stringify(issue)).join("\n"))]);
    const { id } = await quietly(there, "send --subject After");
    expect(id).toBe("17");
    expect((await there.json("show bd-15 --full")).body).toContain(body(15));
    await there.json("comment 17 --body Last --no-wake");
    await expectJournalToGiveTheRest(there);
  });
}
