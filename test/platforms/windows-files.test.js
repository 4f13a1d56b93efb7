// What Windows refuses, and Wine does not.
import * as fs from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, expect, vi } from "vitest";
import { test } from "../support/fixtures.js";

vi.mock("node:fs", { spy: true });
const real = await vi.importActual("node:fs");

const platform = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "win32" });
afterAll(() => void Object.defineProperty(process, "platform", platform));
afterEach(() => void vi.resetAllMocks());

const { handBack, takeInventory } = await import("../../src/hosts/launch/hand-back.ts");
const { link } = await import("../../src/hosts/launch/stand-in.ts");
const { linkLike } = await import("../../src/platform/links.ts");
const { setAside } = await import("../../src/store/remote/join.ts");
const { ownOptions } = await import("../../src/worktree/isolated-git.ts");
const { stageOf, swap, writtenOf } = await import("../../src/worktree/trees/write-files.ts");

/** The id that git gives the text "old". */
const OLD = "489ce0f857e7634a0eb9f328265a3e91fad49f61";

function refuse(call, code, isRefused) {
  vi.mocked(fs)[call].mockImplementation((...args) => {
    if (isRefused(...args)) throw Object.assign(new Error(code), { code });
    return real[call](...args);
  });
}

function refuseSymlinks() {
  refuse("symlinkSync", "EPERM", (_target, _path, kind) => kind !== "junction");
}

test("without symlinks, a link to a folder is copied as a junction and one to a file as that file", ({ box }) => {
  refuseSymlinks();
  const file = box.write("shop/store/index.js", "text");
  for (const [name, target] of Object.entries({ folder: join(file, ".."), file })) {
    real.symlinkSync(target, join(box.project, name));
    expect(linkLike(join(box.project, name), target, join(box.home, name))).toBe(false);
  }
  expect(fs.readFileSync(join(box.home, "folder", "index.js"), "utf8")).toBe("text");
  expect(fs.lstatSync(join(box.home, "file")).isFile()).toBe(true);
  expect(ownOptions()).toContain("core.symlinks=false");
});

test("without symlinks, a link lands as the file that git has written for it", ({ box }) => {
  refuseSymlinks();
  const stage = stageOf(box.project, "1", [{ path: "link", to: { mode: "120000", id: OLD } }]);
  box.write(join(stage.folder, "0.new"), "old");
  swap(stage);
  expect(writtenOf(stage)).toEqual(stage.edits);
});

test.for([
  ["closes it", false, "new"],
  ["saves another in its place", true, "mine"],
])("a landing waits for a program that has the file open and then %s", ([, saves, text], { box }) => {
  const file = box.write("shop/cart.js", "old");
  const entry = { mode: "100644", id: OLD };
  const stage = stageOf(box.project, "1", [{ path: "cart.js", from: entry, to: entry }]);
  box.write(join(stage.folder, "0.new"), "new");
  let tries = 0;
  refuse("renameSync", "EBUSY", () => {
    if (saves && tries === 0) real.renameSync(box.write("saved", "mine"), file);
    return tries++ === 0;
  });
  swap(stage);
  expect(fs.readFileSync(file, "utf8")).toBe(text);
});

test("a host's login on another drive is copied for a run, and comes back renewed", ({ box }) => {
  refuse("linkSync", "EXDEV", () => true);
  const [login, standIn] = [box.write("home/login.json", "old"), box.folder("stand-in")];
  link(login, join(standIn, "login.json"));
  takeInventory(standIn, { original: box.home, runId: "run-1", passing: [], additions: {} });
  box.write("stand-in/login.json", "new");
  expect(handBack(standIn)).toEqual([]);
  expect(fs.readFileSync(login, "utf8")).toBe("new");
});

test("a board that cannot be set aside whole stays whole", ({ box }) => {
  for (const name of ["activity.jsonl", "runs/run-1/output.log"]) box.write(join(box.data, name), "");
  refuse("renameSync", "EPERM", (from) => from.endsWith("runs"));
  expect(() => setAside(box.data)).toThrow("EPERM");
  expect(fs.readdirSync(box.data).sort()).toEqual(["activity.jsonl", "runs"]);
});
