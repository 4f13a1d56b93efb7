import { expect, test } from "vitest";
import { decide } from "../../src/hosts/claude/permissions.ts";
import { sandboxSettings } from "../../src/hosts/claude/sandbox.ts";
import { allowRules } from "../../src/hosts/claude/shells.ts";
import { parseStatus } from "../../src/hosts/claude/status-line.ts";

const [BASH, POWERSHELL] = ["Bash(npm test *)", "PowerShell(npm test *)"];
const SWITCHED_ON = { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" };
const deny = ["Bash(rm *)"];

test.for([
  ["win32", {}, {}, [BASH, POWERSHELL]],
  ["linux", { permissions: { deny } }, {}, [BASH, POWERSHELL]],
  ["win32", { permissions: { deny } }, {}, [BASH]],
  ["win32", { permissions: { deny, allow: ["PowerShell(agentbridge send *)"] } }, {}, [BASH]],
  ["win32", { permissions: { deny: [...deny, "PowerShell(Remove-Item *)"] } }, {}, [BASH, POWERSHELL]],
  ["win32", { permissions: { deny }, env: SWITCHED_ON }, {}, [BASH, POWERSHELL]],
  ["win32", { permissions: { deny } }, SWITCHED_ON, [BASH, POWERSHELL]],
])("on %s with the settings %j and the variables %j, a command gets %j", ([platform, settings, env, rules]) => {
  expect(allowRules(["npm test"], [undefined, settings], { platform, env })).toEqual(rules);
});

test("a command that would leave the sandbox is asked about in either shell", () => {
  const request = { confinement: { isAvailable: true }, env: { HOME: "/nowhere" }, repositorySettings: [] };
  const [{ permissions }] = sandboxSettings(request, { sandbox: { excludedCommands: ["docker *"] } });
  expect(permissions.ask).toEqual(
    ["Bash", "PowerShell"].flatMap((shell) => [`${shell}(dangerouslyDisableSandbox:true)`, `${shell}(docker *)`]),
  );
});

test("the person is shown a PowerShell command as a command, which is never swapped for words of sh", async () => {
  const asked = [];
  const askPermission = async (request) => ({ isAllowed: asked.push(request) > 0 });
  const confinement = { isAvailable: false, checks: new Map([["npm test", () => ["bwrap", "npm", "test"]]]) };
  const input = { command: "npm test" };
  const decision = await decide({ tool_name: "PowerShell", input }, { confinement }, { askPermission });
  expect(decision).toEqual({ behavior: "allow", updatedInput: input });
  expect(asked).toMatchObject([{ tool: "PowerShell", kind: "command", subject: "npm test" }]);
});

test("the status line counts the context as Claude Code does, without the last reply", () => {
  const current_usage = {
    input_tokens: 10,
    cache_creation_input_tokens: 40,
    cache_read_input_tokens: 200,
    output_tokens: 300,
  };
  const { context } = parseStatus({ context_window: { context_window_size: 1000, current_usage } });
  expect(context).toEqual({ tokens: 250, window: 1000 });
});
