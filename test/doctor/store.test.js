import { appendFileSync, chmodSync, copyFileSync, readdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { filesIn, journalLines } from "../support/data-folder.js";
import { withFaults } from "../support/faults.js";
import { ago, HOUR, test } from "../support/fixtures.js";
import { doctor, finding, patched } from "./findings.js";

function send(box, flags = ["--no-wake"], options = {}) {
  return box.json(["send", "--to", "codex", "--subject", "Fix the cart", ...flags], options);
}

/** These machines have no host. */
const NO_HOST = "warning setup";

test("a fresh machine passes, and is left as it was", async ({ box }) => {
  expect(await doctor(box)).toMatchObject({ ok: true, problems: [NO_HOST] });
  expect(readdirSync(box.home)).toEqual([]);
});

test("a warning names its fix, and fails only with --strict", async ({ box }) => {
  await send(box);
  chmodSync(box.data, 0o755);
  const { code, stdout } = await box.run("doctor");
  expect(code).toBe(0);
  expect(stdout).toContain(
    `warning  store: ${box.data} is open to other users (mode 755).\n         Fix: Run \`chmod 700 ${box.data}\`.\n`,
  );
  expect(stdout).toMatch(/\n0 failures, 2 warnings\.\n$/);
  expect((await box.run("doctor --strict")).code).toBe(1);
});

test("a broken config.json and a damaged journal are both reported, and nothing is written", async ({ box }) => {
  for (let count = 0; count < 3; count++) await send(box);
  box.write(join(box.data, "activity.jsonl"), `${journalLines(box).with(1, "nonsense").join("\n")}\n`);
  box.write(box.config, '{\n"ceiling": }');
  const before = filesIn(box.home);
  const { problems, of } = await doctor(box);
  expect(problems).toEqual(["failure config", "failure journal", NO_HOST]);
  expect(of("config")).toEqual([finding("failure", "line 2: not valid JSON")]);
  expect(of("journal")).toEqual([finding("failure", "entry 2 is missing or unreadable", "agentbridge clean")]);
  expect(filesIn(box.home)).toEqual(before);

  rmSync(box.config);
  await box.json("comment 1 --body Hello");
  expect((await doctor(box)).problems).toEqual([NO_HOST]);
});

test("damage that commands do not read as far back as is found, and its fix works", async ({ box }) => {
  for (let count = 0; count < 3; count++) await send(box);
  const journal = join(box.data, "activity.jsonl");
  const lines = journalLines(box);
  box.write(journal, `${lines.with(1, "\0".repeat(lines[1].length)).join("\n")}\n`);
  utimesSync(journal, 1, 1);
  expect((await box.run("board")).stderr).toBe("");
  expect((await doctor(box)).of("journal")).toEqual([finding("failure", "entry 2", "agentbridge clean")]);

  await box.json("clean");
  expect((await doctor(box)).problems).toEqual([NO_HOST]);
});

test("a torn last line is no damage", async ({ box }) => {
  await send(box);
  appendFileSync(join(box.data, "activity.jsonl"), '{"v":');
  expect((await doctor(box)).problems).toEqual([NO_HOST]);
});

test("a board.json that is behind or unreadable is a warning that its fix ends", async ({ box }) => {
  await send(box);
  await send(box, ["--no-wake"], { env: withFaults({ call: "rename", file: "board.json", error: "EIO" }) });
  const lagging = finding("warning", "is 1 commit behind", "agentbridge board");
  expect((await doctor(box)).of("journal")).toContainEqual(lagging);
  box.write(join(box.data, "board.json"), "{");
  expect((await doctor(box)).of("journal")).toContainEqual(finding("warning", "board.json is unreadable"));
  await box.json("board");
  const { problems, of } = await doctor(box);
  expect(problems).toEqual(["warning faults", NO_HOST]);
  expect(of("faults")).toEqual([finding("warning", "mending board.json")]);
});

test("a journal that cannot be opened, or is of a later release, fails", async ({ box }) => {
  await send(box);
  const journal = join(box.data, "activity.jsonl");
  copyFileSync(journal, join(box.root, "elsewhere"));
  appendFileSync(journal, '{"v":999}\n');
  expect((await doctor(box)).of("journal")).toEqual([finding("failure", "format 999", "Upgrade")]);
  rmSync(journal);
  symlinkSync(join(box.root, "elsewhere"), journal);
  const { of } = await doctor(box);
  expect(of("journal")).toEqual([finding("failure", "ELOOP", "Symlinks")]);
  expect(of("deliveries")).toEqual([finding("skipped", "cannot be read")]);
});

test.for([
  ["read-only", "EROFS", {}, "Cannot write to", "permissions"],
  ["full", "ENOSPC", {}, "no room left", "Free some space"],
  ["outside the sandbox", "EROFS", { CODEX_SANDBOX_NETWORK_DISABLED: "1" }, "runs in a sandbox", "setup --repair"],
])("a folder that is %s fails, and its board is still read", async ([, error, markers, message, fix], { box }) => {
  await send(box);
  const before = readdirSync(box.data);
  const { of } = await doctor(box, [], { env: { ...withFaults({ call: "write", error }), ...markers } });
  expect(of("store")).toEqual([finding("failure", message, fix)]);
  expect(of("journal")).toEqual([finding("ok", "whole")]);
  expect(readdirSync(box.data)).toEqual(before);
});

test("a file in the folder's place fails", async ({ box }) => {
  box.write(box.data, "");
  expect((await doctor(box)).of("store")).toEqual([finding("failure", "is not a folder", "AGENTBRIDGE_HOME")]);
});

test("a synced folder is noticed through a symlink, and a name that only starts like one is not", async ({ box }) => {
  symlinkSync(box.folder("OneDrive - Acme"), join(box.home, "cloud"));
  const at = async (path) => (await doctor(box, [], { env: { AGENTBRIDGE_HOME: path } })).of("store").slice(1);
  expect(await at("~/cloud/board")).toEqual([finding("warning", "synced folder (OneDrive)", "local disk")]);
  expect(await at("~/dropbox-client/board")).toEqual([]);
});

test.runIf(process.platform === "linux")("a network file system is noticed", async ({ box }) => {
  const env = patched(box, 'require("node:fs").statfsSync = () => ({ type: 0x6969 });');
  expect((await doctor(box, [], { env })).of("store")).toContainEqual(finding("warning", "(NFS)", "local disk"));
});

test("stuck deliveries point to why, and tasks that are meant to wait do not", async ({ box }) => {
  box.configure({ wake: { enabled: false } });
  await send(box, ["--no-wake"], { env: ago(2 * HOUR) });
  for (let count = 0; count < 7; count++) await send(box, [], { env: ago(2 * HOUR) });
  await send(box, []);
  await box.json("claim 2 --as codex");
  const stuck = (await doctor(box)).of("deliveries");
  expect(stuck[0]).toEqual(finding("warning", "Task 3 has waited 2h for codex", "agentbridge why 3"));
  expect(stuck.slice(5)).toEqual([finding("warning", "And 1 more task.")]);
});
