import { expect } from "vitest";
import { ago, DAY, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

const found = async (box, args, options) =>
  (await box.json(["search", ...args], options)).hits.map(({ id, field }) => `${id} ${field}`);

test("every kind of text is found, also deep in a long one and in the archive", async ({ box }) => {
  const long = `${"filler ".repeat(3000)}zebra${" filler".repeat(10)}`;
  await box.json(["send", "--subject", "Old", "--body", long], { env: ago(30 * DAY) });
  await box.json("cancel 1", { env: ago(29 * DAY) });
  await box.json("send --subject Plain --to codex --no-wake");
  await box.json("comment 2 --body Zebra");
  await box.json("guide --to codex --directive Go --question zebra?");
  await box.json(["checkpoint", "--summary", "Stuck", "--findings", long, "--as", "codex"]);
  await box.json("message --to all --body ZEBRA");
  await box.json("log --what zebras");
  await box.json("memory add zebra-case");
  await box.json("reset");
  await box.json("send --subject Horse");

  expect(JSON.parse(box.read("board.json")).tasks.map(({ id }) => id)).not.toContain("1");
  const expected = ["7 body", "6 what", "5 body", "4 findings", "3 questions", "2 thread", "1 body"];
  expect(await found(box, ["zebra"])).toEqual(expected);
  expect((await box.json("search zebra --status canceled")).hits).toMatchObject([
    { id: "1", title: "Old", snippet: expect.stringMatching(/^….*zebra/) },
  ]);
  expect(await found(box, ["zebra", "--kind", "memory"])).toEqual(["7 body"]);
  expect(await found(box, ["zebra", "--from", "codex"])).toEqual(["4 findings"]);
  expect(await found(box, ["zebra", "--since", "7d"])).toEqual(expected.slice(0, -1));
  expect(await box.json("search zebra --limit 2")).toMatchObject({ total: 7, hits: { length: 2 } });
});

test("words are literal, in any case, order and field, and an accent in either form", async ({ box }) => {
  await box.json(["send", "--subject", "Fix a.b(c) in Café".normalize("NFD"), "--body", "上传重试 --no-verify\nnow"]);
  await box.json(["send", "--subject", "Fix aXb(c)"]);
  for (const words of [["a.b(c)"], ["CAFÉ"], ["重试", "fix"], ["--phrase", "verify now"], ["--", "--no-verify"]]) {
    expect(await found(box, words), words.join(" ")).toEqual([expect.stringMatching(/^1 /)]);
  }
  for (const words of [[".*"], ["--phrase", "now verify"], ["subject"]]) expect(await found(box, words)).toEqual([]);
  for (const query of [" ", "x".repeat(1001)]) expect((await box.run(["search", query])).code).toBe(2);
});

test("an id and a name are found whole, and the item with that id comes first", async ({ box }) => {
  await box.json("send --subject Cart --to codex --no-wake");
  await box.json(["send", "--subject", "Follows #1", "--reviewer", "gemini"]);
  await box.json("message --as codex --to human --body Hello");
  expect(await found(box, ["#1"])).toEqual(["1 id", "2 subject"]);
  expect(await found(box, ["Codex"])).toEqual(["3 from", "1 to"]);
  expect(await found(box, ["gemini", "follows"])).toEqual(["2 subject"]);
  for (const words of [["code"], ["3", "hello"]]) expect(await found(box, words)).toEqual([]);
});

test("a reopened task is found once, and another project's only on request", async ({ box }) => {
  await box.json("send --subject Needle");
  await box.json("cancel 1");
  await box.json("clean --all");
  await box.json("reopen 1");
  await box.json("send --subject Needle", { cwd: box.repository("blog") });
  expect((await box.json("search needle")).hits).toMatchObject([{ id: "1", status: "pending" }]);

  const { client, call } = await connectMcp(box, { args: ["--toolsets", "board,team"] });
  const { text } = await call("bridge_search", { query: "needle", all: true });
  await client.close();
  expect(text).toContain("2 matches");
  expect(text).toContain('bridge_show {"task_id":"2","project":"blog"}');
});
