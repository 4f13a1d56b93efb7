import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

test("--init writes a template whose clauses can be looked up, and never overwrites", async ({ box }) => {
  const file = join(box.project, "CONSTITUTION.md");
  expect(await box.run("constitution")).toMatchObject({ code: 3, stderr: expect.stringContaining("--init") });
  expect(await box.json("constitution --init", { cwd: box.folder("shop/src") })).toEqual({ file });
  expect(await box.json("constitution §3.2")).toMatchObject({
    matchedBy: "number",
    sections: [{ number: "3.2", title: "3.2 Keep secrets secret." }],
  });
  const miss = await box.run("constitution 3.20");
  expect(miss).toMatchObject({ code: 3, stderr: expect.stringMatching(/ 3\. Safety\n +3\.1 Ask before/) });

  box.write(file, "Mine");
  box.configure({ constitution: { file: "docs/rules.md" } });
  expect((await box.run("constitution --init")).code).toBe(4);
  expect(readFileSync(file, "utf8")).toBe("Mine");
});

test("the variable comes before the setting, and that before the project's own file", async ({ box }) => {
  const textWith = async (env) => (await box.json("constitution", { env, cwd: box.folder("shop/src") })).text;
  box.write("shop/CONSTITUTION.md", "Own");
  box.configure({ constitution: { file: "docs/rules.md" } });
  expect(await textWith()).toBe("Own");
  box.write("shop/docs/rules.md", "Set");
  expect(await textWith()).toBe("Set");
  box.write("home/my rules.md", "\ufeff# Mine\r\nText\r\n");
  expect(await textWith({ CONSTITUTION_FILE: "~/my rules.md" })).toBe("# Mine\nText");
  const missing = await box.run("constitution", { env: { CONSTITUTION_FILE: "typo.md" } });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining("typo.md does not exist") });
});

const RULES = "# Rules\n\n## 7. Sécurité\n\n**7.7 Secrets.** Don't log them.\n\n**7.10 Deploys.** Ask.\n";

test.for([
  ["a byte-order mark and CRLF", `\ufeff${RULES.replaceAll("\n", "\r\n")}`],
  ["decomposed accents and curly quotes", RULES.normalize("NFD").replace("'", "’")],
  ["no-break and trailing spaces", RULES.replaceAll(/(?<=\d\.?) /g, "\u00a0").replaceAll("\n", "  \n")],
])("a file with %s has the same sections", async ([, text], { box }) => {
  box.write("shop/CONSTITUTION.md", text);
  const found = async (query) =>
    (await box.json(["constitution", query])).sections.map(({ number, line }) => `${number}:${line}`).join();
  expect(await Promise.all(["§7.10", "sécurité", "don't log"].map(found))).toEqual(["7.10:7", "7:3", "7.7:5"]);
});

test("a file that is no constitution is refused by name, and escapes stay text", async ({ box }) => {
  for (const [content, problem] of [
    [Buffer.from("# Rules", "utf16le"), "has a NUL character in line 1"],
    ["# Rules\r\n\r\nBe\0kind", "has a NUL character in line 3"],
    [Buffer.from("# Règles", "latin1"), "is not UTF-8"],
    ["x".repeat(2 ** 20 + 1), "at most 1 MiB"],
  ]) {
    box.write("shop/CONSTITUTION.md", content);
    expect(await box.run("constitution")).toMatchObject({ code: 2, stderr: expect.stringContaining(problem) });
  }
  box.write("shop/CONSTITUTION.md", "\x1b[2JRules");
  expect((await box.run("constitution")).stdout).toContain("\\u001b[2JRules");

  const cwd = box.repository("clone");
  symlinkSync(box.write("home/key", "secret"), join(cwd, "CONSTITUTION.md"));
  expect(await box.run("constitution", { cwd })).toMatchObject({ code: 2, stdout: "" });
});

test("a chat app outside the project reads its constitution by name, with small definitions", async ({ box }) => {
  box.write("shop/CONSTITUTION.md", "# 7.1 Speed\nFast\n# 7.10 Size\nSmall");
  await box.json("send --subject Cart --no-wake");
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "advisor"], cwd: box.home });
  expect((await call("read_constitution", { project: "shop" })).text).toContain("Fast\n# 7.10 Size");
  expect((await call("check_section", { project: "shop", section: "§7.10" })).text).toMatch(/:3\n# 7.10 Size\nSmall$/);
  const { tools } = await client.listTools();
  const ours = tools.filter(({ name }) => name === "read_constitution" || name === "check_section");
  expect(ours).toHaveLength(2);
  expect(JSON.stringify(ours).length).toBeLessThanOrEqual(800);
  await client.close();
});
