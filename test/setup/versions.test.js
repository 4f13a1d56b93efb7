import { delimiter } from "node:path";
import { expect } from "vitest";
import { hostNamed } from "../../src/hosts/registry.ts";
import { doctor, finding } from "../doctor/findings.js";
import { installClaude } from "../hosts/releases.js";
import { SETTINGS, statesOf, test } from "./machine.js";

const { oldest } = hostNamed("claude").releases;
const hasInterrupt = (home) => "Interrupt" in home.parse(SETTINGS).hooks;

test("the hooks follow an upgrade and a downgrade, and uninstall leaves none", async ({ box, home }) => {
  const before = home.snapshot();
  installClaude(box, "2.1.334");
  expect((await box.json("setup --agent claude")).hosts).toMatchObject([{ version: "2.1.334" }]);
  expect(hasInterrupt(home)).toBe(false);

  installClaude(box, "2.1.335");
  expect((await statesOf(box, "claude")).hooks).toBe("outdated");
  await box.json("setup --repair");
  expect(hasInterrupt(home)).toBe(true);

  installClaude(box, "2.1.100");
  const { of } = await doctor(box);
  expect(of("claude version")).toEqual([finding("failure", `needs ${oldest} or later`, "claude update")]);
  expect(of("claude wiring")).toEqual([finding("warning", "our hooks", "--repair")]);
  expect(await box.run("setup --repair")).toMatchObject({ code: 0, stdout: expect.stringContaining("is too old") });
  expect(hasInterrupt(home)).toBe(false);

  await box.json("uninstall");
  expect(home.snapshot()).toEqual(before);
});

test("a host that is too old is refused by name, and the others are wired", async ({ box, home }) => {
  const program = installClaude(box, "2.1.100");
  const { code, stdout, stderr } = await box.run("setup --auto");
  expect(code).toBe(3);
  expect(stdout).toMatch(/^Codex: wired$.*^Claude Code: not wired/ms);
  expect(stderr).toContain(`Claude Code 2.1.100 (${program}) is too old: agentbridge needs ${oldest} or later.`);
  expect(stderr).toContain("claude update");
  expect(Object.keys(home.snapshot()).filter((path) => path.includes(".claude"))).toEqual([]);
});

test("the settings suit the oldest of several installs, and one that gives no version", async ({ box, home }) => {
  installClaude(box, "2.1.358");
  const other = box.folder("other");
  const command = installClaude(box, "2.1.100", other);
  const env = { PATH: [box.bin, other].join(delimiter) };
  await box.json("setup --agent claude", { env });
  expect(hasInterrupt(home)).toBe(false);

  box.configure({ agents: { elder: { host: "claude", command } } });
  const { of } = await doctor(box);
  expect(of("claude version")).toEqual([finding("ok", "2.1.358"), finding("warning", command, "claude update")]);
  expect(of("claude wiring")).toEqual([finding("ok", "Up to date")]);

  installClaude(box, undefined, other);
  await box.json("setup --repair");
  expect(hasInterrupt(home)).toBe(false);
});
