// What Windows needs, as far as another system can show it. The modules read the platform as they load.
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { test } from "../support/fixtures.js";

const platform = Object.getOwnPropertyDescriptor(process, "platform");
const { execPath } = process;
Object.defineProperty(process, "platform", { value: "win32" });
vi.stubEnv("PATHEXT", ".exe");
afterAll(() => void Object.defineProperty(process, "platform", platform));

const { cursor } = await import("../../src/hosts/cursor/host.ts");
const { hermesWiring } = await import("../../src/hosts/hermes/wiring.ts");
const { findProgram } = await import("../../src/settings/find-program.ts");
const { hookOf } = await import("../../src/setup/scripts.ts");
const { READ, withPlainFile } = await import("../../src/store/files.ts");

test("a program in the current folder does not stand in for the one on PATH", ({ box }) => {
  box.write("shop/git.exe", "");
  vi.spyOn(process, "cwd").mockReturnValue(box.project);
  onTestFinished(() => void vi.restoreAllMocks());
  expect(findProgram("git", { Path: box.bin }, box.home)).toBeUndefined();
  const git = box.write("bin/git.exe", "");
  expect(findProgram("git", { Path: box.bin }, box.home)).toBe(git);
});

test("a hook line does not start with a quote, but for Hermes, which uses no shell", () => {
  process.execPath = "C:\\Program Files\\nodejs\\node.exe";
  onTestFinished(() => void Object.assign(process, { execPath }));
  expect(hookOf({}, "gemini", "stop").line).toMatch(/^C:\/"Program Files\/nodejs\/node.exe" .* hook gemini stop$/);
  const kit = { platform: "win32", home: "/", env: {}, hook: (moment) => hookOf({}, "hermes", moment), template() {} };
  expect(hermesWiring.edits(kit)[0].value.command).toMatch(
    /^"C:\/Program Files\/nodejs\/node.exe" .* hook hermes prompt$/,
  );
});

test.for([
  ["/c:/Users/me/shop", "c:/Users/me/shop"],
  ["/home/me/shop", "/home/me/shop"],
])("Cursor's root %s is the folder %s", ([root, cwd]) => {
  expect(cursor.hook.parse({ conversation_id: "s-1", workspace_roots: [root] }, "start")).toMatchObject({ cwd });
});

test("a symlink in the data folder is refused before it is opened", ({ box }) => {
  const link = join(box.home, "link");
  symlinkSync(box.write("secret", "text"), link);
  expect(() => withPlainFile(link, READ, readFileSync)).toThrow("is a symlink");
});
