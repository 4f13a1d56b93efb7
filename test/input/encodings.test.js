import { existsSync } from "node:fs";
import { expect } from "vitest";
import { startServer } from "../support/server.js";
import { test } from "../support/team.js";

const TEXT = "Café 字 🙂\r\nSecond line";
const MARKED = {
  "UTF-16LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

test.for(Object.keys(MARKED))("files in %s with a mark give the same as in UTF-8", async (encoding, { box, team }) => {
  const save = (path, text) => box.write(path, MARKED[encoding](text));
  team.program("echo", "console.log(prompt)");
  save(box.config, JSON.stringify({ ...team.settings, ceiling: "plan" }));
  const task = await box.json(["send", "--subject", "S", "--body-file", save("body.txt", TEXT)]);
  expect(task).toMatchObject({ body: TEXT, permissions: "plan" });

  expect((await box.json(["ask", "echo", "Read it", "--attach", save("notes.txt", TEXT)])).text).toContain(
    "Café 字 🙂",
  );

  const workflow = save("flow.yaml", "name: flow\r\nsteps:\r\n  - id: one\r\n    run: [node]");
  expect(await box.run(["workflow", "run", workflow, "--dry-run"])).toMatchObject({ code: 0 });

  const issue = { id: "b-1", title: "Café 字", created_at: "2026-01-01T00:00:00Z" };
  await box.json(["import", save("issues.jsonl", `${JSON.stringify(issue)}\r\n`)]);
  expect((await box.run("board --all")).stdout).toContain("Café 字");

  const server = await startServer(box);
  const body = MARKED[encoding](JSON.stringify({ subject: "Café 字", wake: false }));
  expect(await server.json("POST /api/tasks", body)).toMatchObject({ subject: "Café 字" });

  save("shop/CONSTITUTION.md", `# Rules\r\n\r\n${TEXT}`);
  expect((await box.run("constitution")).stdout).toContain("Café 字 🙂\nSecond line");
});

test("the limit on a body is that of its text, whatever its encoding takes on disk", async ({ box }) => {
  const send = (length) => box.run("send --subject S --body-file -", { input: MARKED["UTF-16LE"]("x".repeat(length)) });
  expect(await send(512 * 1024)).toMatchObject({ code: 0 });
  expect(await send(512 * 1024 + 1)).toMatchObject({ code: 2, stderr: expect.stringContaining("512 KiB") });
});

test("a command that changes a config.json in UTF-16 keeps its settings", async ({ box }) => {
  box.write(box.config, MARKED["UTF-16LE"]('{ "ceiling": "plan" }'));
  await box.json("endpoint add local http://127.0.0.1:1/v1 --model small");
  expect((await box.json("send --subject S")).permissions).toBe("plan");
});

test.for([
  ["a body", ["send", "--subject", "S", "--body-file"]],
  ["an import", ["import"]],
])("%s in UTF-16 without a mark is refused for its NULs, and nothing is stored", async ([, args], { box }) => {
  const { code, stderr } = await box.run([...args, box.write("input.txt", Buffer.from("Plain", "utf16le"))]);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/input.txt"? has a NUL character in line 1/)]);
  expect(existsSync(box.data) && (await box.json("board --all")).tasks.length).toBeFalsy();
});
