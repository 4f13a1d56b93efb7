// Settings that are links into a store such as Nix's, where each change makes a new file.
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { expect } from "vitest";
import { WIRABLE_HOSTS } from "../../src/hosts/wirings.ts";
import { checkWiring } from "../../src/setup/doctor/wiring.ts";
import { SETTINGS, test } from "./machine.js";

const filesOf = ({ stdout }) => JSON.parse(stdout).hosts.flatMap(({ files }) => files);
let generation = 0;

function keepInStore(box, link, text) {
  mkdirSync(dirname(link), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(box.write(`store/${generation++}`, text, 0o444), link);
}

test("every host's entries are given to copy, and once they are copied setup is content", async ({ box }) => {
  const setup = ["setup", "--json", "--agent", ...WIRABLE_HOSTS.map(({ name }) => name)];
  const paths = new Set(filesOf(await box.run([...setup, "--dry-run"])).map(({ file }) => file));
  for (const path of paths) keepInStore(box, path, "");

  const refused = await box.run(setup);
  expect(refused.code).toBe(2);
  const files = filesOf(refused);
  expect(new Set(files.map(({ file }) => file))).toEqual(paths);
  for (const { file, action, entries } of files) {
    expect({ file, action, entries }).toEqual({ file, action: "failed", entries: expect.stringMatching(/\w/) });
    keepInStore(box, file, entries);
  }
  const again = await box.run(setup);
  expect(filesOf(again).filter(({ action }) => action !== "unchanged")).toEqual([]);
});

test("setup and its dry run print the entries, and uninstall follows the link to the latest file", async ({
  box,
  home,
}) => {
  const link = home.path(SETTINGS);
  const own = { env: { KEY: "sk-secret" } };
  keepInStore(box, link, JSON.stringify(own));
  let entries;
  for (const command of ["setup --agent claude --dry-run", "setup --agent claude"]) {
    const { code, stdout, stderr } = await box.run(command);
    expect([code, stderr]).toEqual([2, expect.stringContaining(`${link}: read-only`)]);
    expect(stdout).not.toContain("sk-secret");
    entries = JSON.parse(/is read-only\. It needs this.*?\n(\{.*?\n\})/s.exec(stdout)[1]);
    expect(entries.permissions.allow).toContain("Bash(agentbridge send *)");
  }
  const copied = JSON.stringify({ ...own, ...entries }, null, 2);
  keepInStore(box, link, copied);
  await box.json("setup --repair");
  keepInStore(box, link, copied.replace("sk-secret", "sk-other"));
  await box.json("setup --repair");

  keepInStore(box, link, JSON.stringify({ ...own, ...entries, hooks: undefined }));
  const [missing] = checkWiring(
    (await box.json("setup status")).hosts.find(({ host }) => host === "claude"),
    false,
  );
  const [, advised] = /^It is read-only.*`agentbridge (.*)`/.exec(missing.fix);
  expect((await box.run(advised)).stdout).toContain("SessionStart");
  keepInStore(box, link, copied);

  const { code, stdout } = await box.run("uninstall");
  expect(code).toBe(2);
  expect(stdout).toContain(`--- ${link}`);
  expect(stdout).toMatch(/^-.*"SessionStart"/m);
  keepInStore(box, link, JSON.stringify(own));
  await box.json("uninstall");
});

test("a file is not made in a folder that is a link into the store", async ({ box, home }) => {
  const store = box.folder("skills");
  chmodSync(store, 0o555);
  mkdirSync(home.path(".claude"));
  symlinkSync(store, home.path(".claude/skills"));
  const failed = filesOf(await box.run("setup --agent claude --json")).filter(({ action }) => action === "failed");
  const file = home.path(".claude/skills/agentbridge/SKILL.md");
  expect(failed).toMatchObject([{ file, entries: expect.stringContaining("name: agentbridge") }]);
  expect(readdirSync(store)).toEqual([]);
});
