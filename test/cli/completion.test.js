import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inCodex, test } from "../support/fixtures.js";

/** What is offered for the last word of `line`. */
async function offers(box, line, options) {
  const { code, stdout, stderr } = await box.run(["complete", "--", ...line.split(" ")], options);
  expect(code, stderr).toBe(0);
  const [kind, ...rows] = stdout.trimEnd().split("\n");
  return kind === "files" ? kind : rows.map((row) => row.split("\t")[0]);
}

test("exactly the commands and flags of the help are offered", async ({ box }) => {
  const overview = (await box.run("help --all")).stdout;
  const commands = [...overview.matchAll(/^ {2}([a-z][a-z-]+) /gm)].map(([, name]) => name);
  expect(commands).toContain("completion");
  expect((await offers(box, "")).sort()).toEqual(commands.sort());
  for (const name of ["send", "review", "board"]) {
    const flags = [...(await box.run([name, "--help"])).stdout.matchAll(/^ {2}(?:-\w, )?(--[a-z-]+)/gm)];
    expect(await offers(box, `${name} -`)).toEqual(flags.map(([, flag]) => flag));
  }
  expect(existsSync(box.data)).toBe(false);
});

test.for([
  ["--as codex --json inb", ["inbox"]],
  ["help sen", ["send", "sending"]],
  ["review 1 ", ["approve", "changes"]],
  ["agents ", ["list", "add", "remove"]],
  ["completion z", ["zsh"]],
  ["review 1 --verdict ", ["approve", "changes"]],
  ["board --status=ca", ["--status=canceled"]],
  ["send pi --subject --to ", []],
  ["send --subject=sen", []],
  ["send --files a b ", "files"],
  ["send --files a --priority u", ["urgent"]],
  ["done --result-file ", "files"],
  ["nonsense ", []],
])("`%s` is completed", async ([line, expected], { box }) => {
  expect(await offers(box, line)).toEqual(expected);
});

test("names and ids come from the board, which is left untouched", async ({ box }) => {
  box.configure({ notify: false, wake: { enabled: false }, agents: { tester: { host: "codex" } } });
  await box.json("agents add translator");
  for (const subject of ["one", "two", "three"]) await box.json(`send --to codex --no-wake --subject ${subject}`);
  await box.json("send --subject elsewhere", { cwd: box.repository("blog") });
  await box.json("cancel 2 --no-wake");
  const files = () =>
    readdirSync(box.data, { recursive: true }).map((name) => [name, statSync(join(box.data, name)).mtimeMs]);
  const before = files();

  const asCodex = { env: inCodex("thread-1") };
  expect(await offers(box, "claim ", asCodex)).toEqual(["3", "1"]);
  expect(await offers(box, "claim 1 ", asCodex)).toEqual([]);
  expect(await offers(box, "reopen ", asCodex)).toEqual(["2"]);
  expect(await offers(box, "reassign 1 --to t", asCodex)).toEqual(["tester", "translator"]);
  for (const line of ["send t", "reassign 1 t"])
    expect(await offers(box, line, asCodex)).toEqual(["tester", "translator"]);
  expect(await offers(box, "--project ", asCodex)).toEqual(["blog", "shop"]);
  expect(files()).toEqual(before);
});

test("a script is printed for a known shell only", async ({ box }) => {
  expect(await box.json("completion zsh")).toEqual({ shell: "zsh", script: expect.stringMatching(/^#compdef/) });
  expect(await box.run("completion csh")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("bash, zsh, fish"),
  });
});
