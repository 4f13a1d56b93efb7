import { symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, HOUR, inClaude, test } from "../support/fixtures.js";
import { takeTurn, throughGate } from "../support/gate.js";

const SILENT = { code: 0, stdout: "", stderr: "", startedNode: false };
const REFUSE = { reservations: { onOverlap: "refuse" } };

const call = (tool_name, tool_input) => ({ fields: { tool_name, tool_input } });
const before = (box, options, session = "s1") => throughGate(box, "claude", "PreToolUse", session, options);
const edit = (box, file_path, session) => before(box, call("Edit", { file_path }), session);
const answerOf = ({ stdout }) => (stdout ? JSON.parse(stdout).hookSpecificOutput : {});

test("an edit of another's file is warned of, and only edits start Node", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  expect(await edit(box, "src/cart.ts")).toMatchObject(SILENT);
  await box.json("send --to codex --subject S --no-wake --files src/cart.ts");
  await box.json("claim --as codex");

  // The first call finds the flag raised, and the second the list of guarded calls.
  for (const path of [join(box.project, "src", "cart.ts"), "src/cart.ts"]) {
    const { additionalContext, permissionDecision } = answerOf(await edit(box, path));
    expect(additionalContext).toContain('"src/cart.ts" is reserved by codex for task 1.');
    expect(permissionDecision).toBeUndefined();
  }
  expect(await edit(box, "src/other.ts")).toMatchObject({ stdout: "", startedNode: true });
  for (const tool of ["Read", "Bash", "TodoWrite"]) {
    expect(await before(box, call(tool, { file_path: "src/cart.ts" })), tool).toMatchObject(SILENT);
  }
  for (const event of ["UserPromptSubmit", "PostToolUse", "Stop"]) {
    const options = call("Edit", { file_path: "src/cart.ts" });
    expect(await throughGate(box, "claude", event, "s1", options), event).toMatchObject(SILENT);
  }

  await box.json("done --as codex --no-wake");
  expect((await edit(box, "src/cart.ts")).stdout).toBe("");
  expect(await edit(box, "src/cart.ts")).toMatchObject(SILENT);
});

test("a session's own files are free to it, but not to its sibling", async ({ box }) => {
  for (const session of ["s1", "s2"]) await takeTurn(box, "claude", session);
  await box.json("reserve src/", { env: inClaude("s1") });
  expect((await edit(box, "src/a.ts")).stdout).toBe("");
  expect(await edit(box, "src/a.ts")).toMatchObject(SILENT);
  expect(answerOf(await edit(box, "src/a.ts", "s2")).additionalContext).toContain("another session of claude");
});

test("a file counts where it lies", async ({ box }) => {
  box.configure(REFUSE);
  await box.json(["reserve", "**/*.ts", "--as", "codex"]);
  box.write("shop/.git/worktrees/side/commondir", "../..\n");
  box.write("shop/.trees/side/.git", `gitdir: ${box.project}/.git/worktrees/side\n`);
  box.repository("shop/vendor/lib");
  symlinkSync(box.project, join(box.root, "link"));
  const side = join(box.project, ".trees", "side");
  for (const [cwd, file_path, decision] of [
    [box.folder("shop/src"), "new/a.ts", "deny"],
    [box.project, join(box.root, "link", "a.ts"), "deny"],
    [box.project, "vendor/lib/a.ts", "deny"],
    [side, "../../a.ts", "deny"],
    [side, "a.ts", undefined],
    [box.project, "../a.ts", undefined],
    [box.project, "a.css", undefined],
  ]) {
    const result = await before(box, { cwd, ...call("Write", { file_path }) });
    expect([answerOf(result).permissionDecision, result.stderr], file_path).toEqual([decision, ""]);
  }
});

test("every file of a patch is checked, however far in", async ({ box }) => {
  box.configure(REFUSE);
  await box.json(["reserve", "docs/", "old name.ts", "--as", "gemini"]);
  await takeTurn(box, "codex", "t1");
  const patch = ["*** Begin Patch", "*** Add File: free.ts", "+*** Delete File: docs/quoted.md", "+é".repeat(9000)];
  patch.push("*** Update File: old name.ts\r", "*** Move to: docs/new.md", "*** End Patch");
  const result = await throughGate(
    box,
    "codex",
    "PreToolUse",
    "t1",
    call("apply_patch", { command: patch.join("\n") }),
  );
  expect(answerOf(result).permissionDecisionReason.split("\n").slice(1, -1)).toEqual([
    '"old name.ts" is reserved by gemini.',
    '"docs/new.md" overlaps "docs/**", reserved by gemini.',
  ]);
});

test("an expired reservation stops nothing", async ({ box }) => {
  box.configure(REFUSE);
  await box.json("reserve a.ts --as codex", { env: ago(2 * HOUR) });
  expect((await edit(box, "a.ts")).stdout).toBe("");
});

test("under a hard constitution, edits are refused until it is read, and again once it changes", async ({ box }) => {
  box.write("shop/CONSTITUTION.md", "# Rules\n");
  await takeTurn(box, "claude", "s1");
  // As if the session had been open for a while.
  utimesSync(join(box.data, "sessions", "s1.quiet"), 1, 1);
  box.configure({ constitution: { enforcement: "hard" } });
  expect(answerOf(await edit(box, "a.ts"))).toMatchObject({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("You have not read this project's constitution."),
  });
  expect(await before(box, call("Bash", { command: "agentbridge constitution" }))).toMatchObject(SILENT);
  await box.json("constitution", { env: inClaude("s1") });
  expect((await edit(box, "a.ts")).stdout).toBe("");
  box.write("shop/CONSTITUTION.md", "# Other rules\n");
  expect(answerOf(await edit(box, "a.ts")).permissionDecisionReason).toContain("has changed");
});

test("where overlaps are refused, a claim without an id passes on to a task whose files are free", async ({ box }) => {
  box.configure(REFUSE);
  await box.json("reserve src/ --as gemini");
  await box.json("send --subject Taken --files cart.ts", { cwd: box.folder("shop/src") });
  await box.json("send --subject Free --files docs/*.{md,txt}");
  const claimed = await box.json("claim --as codex");
  expect(claimed.reservations.map(({ task, glob }) => `${task} ${glob}`)).toEqual(["2 docs/*.md", "2 docs/*.txt"]);
  expect(await box.run("claim --as codex")).toMatchObject({ code: 4, stderr: expect.stringContaining("src/cart.ts") });
});
