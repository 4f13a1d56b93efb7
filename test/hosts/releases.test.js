import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { sandboxFault } from "../../src/hosts/claude/sandbox.ts";
import { isBefore, versionIn } from "../../src/hosts/common/releases.ts";
import { HOSTS, hostNamed } from "../../src/hosts/registry.ts";
import { OLD_RELEASES } from "../real/hosts/old-releases.js";
import { ago, HOUR } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { test } from "../support/team.js";
import { callsOfClaude, installClaude } from "./releases.js";

const { oldest } = hostNamed("claude").releases;
const timesAsked = (box) => callsOfClaude(box).filter((call) => call === "--version").length;

test.for([
  ["claude", "2.1.358 (Claude Code)\r\n", "2.1.358"],
  ["claude", "Using Node 22.1.0\n2.2.0-beta.1 (Claude Code)\n", "2.2.0"],
  ["claude", "router 1.0.3\n", undefined],
  ["codex", "codex-cli 0.178.0-alpha.4\n", "0.178.0"],
  ["codex", "codex-cli 0.0.0\n", undefined],
  ["gemini", "v0.72.0\n", "0.72.0"],
])("%s that prints %j has the version %s", ([name, printed, version]) => {
  expect(versionIn(printed, hostNamed(name).releases ?? {})).toBe(version);
});

test("versions are compared by their numbers", () => {
  const versions = ["2.1.99", "2.0.999", "2.1.335", "2.10.0", "10.0.0", undefined];
  expect(versions.filter((version) => isBefore(version, "2.1.335"))).toEqual(["2.1.99", "2.0.999"]);
});

test("the docs name each oldest version, and the real tests run those of Claude Code and Codex", () => {
  const [section] = /^## Versions$.*?^## /ms.exec(readFileSync(join(CHECKOUT, "docs", "hosts.md"), "utf8"));
  for (const { releases } of HOSTS) if (releases) expect(section).toContain(releases.oldest);
  for (const version of OLD_RELEASES.flatMap(Object.values)) expect(section).toContain(version);
  expect(OLD_RELEASES.at(-1)).toEqual({ claude: oldest, codex: hostNamed("codex").releases.oldest });
});

test("a run has only its release's flags, and asks again once the program has changed or an hour has passed", async ({
  box,
}) => {
  const goOn = async (options) => {
    await box.json(["ask", "claude", "Go on", "--session", sessionId, "--system-prompt", "Whisper"], options);
    return callsOfClaude(box).at(-1);
  };
  installClaude(box, "2.1.256");
  const { sessionId } = await box.json("ask claude Hello");
  expect(await goOn()).not.toContain("--system-prompt-snapshot");
  expect(timesAsked(box)).toBe(1);
  expect(readFileSync(join(box.config, "..", "host-versions.json"), "utf8")).toContain("2.1.256");

  installClaude(box, undefined);
  expect(await goOn({ env: ago(2 * HOUR) })).toContain("--system-prompt-snapshot off");
  expect(timesAsked(box)).toBe(2);
  await goOn();
  expect(timesAsked(box)).toBe(3);
});

test("a configured command that is too old is refused by name, until it is upgraded", async ({ box, team }) => {
  const command = installClaude(box, "2.1.100", box.folder("old"));
  team.configure({ agents: { elder: { host: "claude", command } }, wake: { launchesPerHour: 2 } });
  box.write(join(box.config, "..", "host-versions.json"), "{ damaged");
  const words = `Claude Code 2.1.100 (${command}) is too old: agentbridge needs ${oldest} or later. Upgrade it, as with \`claude update\`.`;
  expect((await team.ask(["elder", "Hello"])).error).toMatchObject({ code: "NOT_INSTALLED", message: words });

  for (const line of ["agents", "providers", "send elder Hello"]) expect((await box.run(line)).stdout).toContain(words);
  await team.settled();
  expect((await box.run("why 2")).stdout).toContain(words);
  expect((await box.json("show 2")).delivery.status).toBe("unavailable");
  expect((await box.json("runs list")).runs).toHaveLength(2);
  expect(new Set(callsOfClaude(box))).toEqual(new Set(["--version"]));

  installClaude(box, oldest, box.folder("old"));
  expect((await box.run("agents")).stdout).not.toContain("too old");
  expect(await team.ask(["elder", "Hello"])).toMatchObject({ ok: true, text: "Done" });
});

test("as root, an older Claude Code is run without its sandbox, in which it could start no command", () => {
  const getuid = vi.spyOn(process, "getuid");
  const faults = (uid) =>
    getuid.mockReturnValue(uid) && ["2.1.240", "2.1.358", undefined].map(sandboxFault).map(Boolean);
  const [ofRoot, ofUser] = [0, 1000].map(faults);
  getuid.mockRestore();
  expect([ofRoot, ofUser]).toEqual([
    [true, false, false],
    [false, false, false],
  ]);
});
