// What macOS needs, as far as another system can show it. The modules read the platform as they load.
import childProcess from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, linkSync, openSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import which from "which";
import { test } from "../support/fixtures.js";

const { spawnSync } = childProcess;
const LSOF = which.sync("lsof", { nothrow: true });
const platform = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "darwin" });
afterAll(() => void Object.defineProperty(process, "platform", platform));

const { isRedirected } = await import("../../src/platform/ancestors.ts");
const { cloneFile } = await import("../../src/platform/clone-file.ts");
const { notifiersFor } = await import("../../src/platform/desktop.ts");
const { networkDiskOf } = await import("../../src/platform/network-disk.ts");
const { isStillWritten, processesIn } = await import("../../src/platform/open-files.ts");
const { findSandbox } = await import("../../src/runs/confine/sandbox.ts");
const { membersOf } = await import("../../src/runs/process/process-tree.ts");

/** Answers for the programs that are started, and returns the list of the calls. */
function standIn(name, answer) {
  const spy = vi.spyOn(childProcess, name).mockImplementation(answer);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  return spy.mock.calls;
}

test("a run's processes are found in what ps prints, also with a space and an accent in the board's path", async () => {
  const line = (pid, parent, home) => `${pid} ${parent} node agent.js A=1 AGENTBRIDGE_HOME=${home} npm_config_@a:b=c\n`;
  const home = "/Users/JosM-CM-) (work)/.agentbridge";
  const stdout = `${line(9000001, 1, home)}9000002 9000001 sleep 9\n${line(9000003, 1, `${home} 2`)}`;
  standIn("spawnSync", () => ({ stdout }));
  const marks = { A: undefined, AGENTBRIDGE_HOME: "/Users/Jos\u00e9 (work)/.agentbridge" };
  expect(await membersOf({ marks })).toEqual([9000001, 9000002]);
});

test.skipIf(!LSOF)(
  "lsof tells who is in a folder, who writes a replaced file, and who is on a pipe",
  async ({ box }) => {
    standIn("spawnSync", (_, ...rest) => spawnSync(LSOF, ...rest));
    const [folder, stage] = [box.folder("caf\u00e9 one"), box.folder("stage")];
    const files = [{ path: box.write("shop/a", "old"), kept: join(stage, "0.old") }];
    const holder = async (flags) => {
      const fd = openSync(files[0].path, flags);
      const child = childProcess.spawn("/bin/cat", { cwd: folder, env: {}, stdio: ["pipe", "pipe", fd] });
      onTestFinished(() => void child.kill());
      closeSync(fd);
      await once(child, "spawn");
      return child.pid;
    };
    const reader = await holder("r");
    linkSync(files[0].path, files[0].kept);
    expect([processesIn(folder), processesIn(box.folder("caf\u00e9"))]).toEqual([[reader], []]);
    expect([isRedirected(reader), isStillWritten(files)]).toEqual([true, false]);
    await holder("a");
    renameSync(box.write("stage/0.new", "new"), files[0].path);
    expect(isStillWritten(files)).toBe(true);
  },
);

test("a network disk is told by the innermost mount", () => {
  const stdout = `/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
//me@nas/work on /Volumes/My work (1) (smbfs, nodev, nosuid, mounted by me)\n`;
  standIn("spawnSync", () => ({ stdout }));
  const paths = ["/Users/me", "/Volumes/My work (1)/board", "/Volumes/My work (1)2"];
  expect(paths.map(networkDiskOf)).toEqual([undefined, "smbfs", undefined]);
});

test("a large file is cloned by cp, and copied where that fails", ({ box }) => {
  const calls = standIn("spawnSync", () => ({ status: 1 }));
  const from = box.write("from", "content");
  const [small, large] = [join(box.root, "small"), join(box.root, "large")];
  cloneFile(from, small, 7);
  cloneFile(from, large, 2 ** 20);
  expect(calls.map((call) => call.slice(0, 2))).toEqual([["/bin/cp", ["-cn", from, large]]]);
  expect([small, large].map((file) => readFileSync(file, "utf8"))).toEqual(["content", "content"]);
});

test.skipIf(existsSync("/Library/Developer")).for([true, false])(
  "Apple's git counts only with the developer tools: %s",
  async (hasTools, { box }) => {
    if (hasTools) box.write("tools/usr/bin/git", "");
    standIn("spawnSync", () => ({ stdout: `${box.root}/tools\n` }));
    const other = box.write("bin/git", "", 0o755);
    vi.resetModules();
    const { findGit } = await import("../../src/worktree/git.ts");
    const env = { ...box.env, AGENTBRIDGE_CONFIG: box.config, PATH: `/usr/bin:${box.bin}` };
    expect(findGit(box.project, env)).toBe(hasTools && existsSync("/usr/bin/git") ? "/usr/bin/git" : other);
  },
);

test("the text of a notification is an argument of osascript, and no part of its script", () => {
  const [title, message] = ['Task 1: " & quit', "end run"];
  const [{ programs, args }] = notifiersFor({ title, message });
  expect([programs, args.slice(-2)]).toEqual([["/usr/bin/osascript"], [title, message]]);
  expect(args.slice(0, -2)).toEqual(notifiersFor({ title: "a", message: "b" })[0].args.slice(0, -2));
});

test("Seatbelt gets real paths, as parameters, and no rule that lacks its paths", async ({ box }) => {
  standIn("execFile", (...args) => args.at(-1)(null));
  const real = box.folder('private/a "b")');
  const link = join(box.root, "var");
  symlinkSync(real, link);
  const paths = { home: box.home, data: box.data, trusted: box.folder("settings") };
  const sandbox = await findSandbox({ paths, env: {} });
  const places = ["worktree", "temporary", "checkout", "gitFolder"].map((name) => [name, join(link, name)]);
  const { words, temporary } = sandbox({ ...Object.fromEntries(places), masked: [], program: "/bin/sh", env: {} });
  expect(temporary).toBe(join(real, "temporary"));
  expect(words.filter((word) => word.includes(link))).toEqual([]);
  const profile = words.at(-1);
  expect(profile).not.toMatch(/private\/a|\((allow|deny) \S+ \)/);
  const pathOf = (_, name) => words.find((word) => word.startsWith(`${name}=`)).slice(name.length + 1);
  const rules = profile.replace(/\(param "(\w+)"\)/g, pathOf).replaceAll(real, "");
  expect(rules).toContain(
    "(allow file-write* (subpath /worktree) (subpath /temporary))\n(deny file-write* (subpath /worktree/.git)",
  );
});
