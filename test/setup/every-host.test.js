import { rmSync, symlinkSync } from "node:fs";
import { expect } from "vitest";
import { RECEIPTS, snapshot, test } from "./machine.js";

async function wireAll(box, scope = "user") {
  const { hosts } = await box.json("setup status");
  return box.json(["setup", "--auto", "--scope", scope, "--agent", ...hosts.map(({ host }) => host)]);
}

async function flaws(box) {
  const { hosts } = await box.json("setup status");
  const edits = hosts.flatMap(({ host, installs }) =>
    installs.flatMap(({ edits }) => edits.map((edit) => ({ host, ...edit }))),
  );
  return edits.filter(({ state }) => state !== "present");
}

test.for(["user", "project"])(
  "at %s scope, all hosts can be wired together and removed one by one",
  async (scope, { box, home }) => {
    const everything = () => ({ ...home.snapshot(), ...snapshot(box.project) });
    const before = everything();
    const { hosts } = await wireAll(box, scope);
    expect(hosts.length).toBeGreaterThan(2);
    const wired = everything();
    await wireAll(box, scope);
    expect(everything()).toEqual(wired);
    for (const { host } of hosts) {
      expect(await flaws(box), `before removing ${host}`).toEqual([]);
      await box.json(["uninstall", "--agent", host]);
    }
    expect(everything()).toEqual(before);
  },
);

test("without receipts, nothing of any host's still names our scripts", async ({ box, home }) => {
  await wireAll(box);
  rmSync(home.path(RECEIPTS));
  await box.json("uninstall");
  expect(Object.entries(home.snapshot()).filter(([, text]) => text.includes("agentbridge"))).toEqual([]);
});

test("Cursor's version is set only where it is missing", async ({ box, home }) => {
  home.write(".cursor/hooks.json", '{ "version": 2 }');
  await box.json("setup --agent cursor");
  expect(home.parse(".cursor/hooks.json")).toMatchObject({ version: 2, hooks: { stop: [{}] } });
});

test("hosts whose instructions are links to one file share a block that suits them all", async ({ box, home }) => {
  home.write(".codex/AGENTS.md", "# Mine\n");
  box.folder("home/.zcode");
  symlinkSync("../.codex/AGENTS.md", home.path(".zcode/AGENTS.md"));
  const before = home.snapshot();
  for (const host of ["codex", "zcode"]) await box.json(["setup", "--agent", host]);
  expect(await flaws(box)).toEqual([]);
  expect(home.text(".codex/AGENTS.md").match(/agentbridge:start|In this host/g)).toEqual(["agentbridge:start"]);
  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});
