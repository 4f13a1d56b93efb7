import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { extend } from "../../hooks/plugins/copilot.mjs";
import { claude } from "../../src/hosts/claude/host.ts";
import { allowingHooks, checkInHooks } from "../../src/hosts/copilot/hook-files.ts";
import { copilot } from "../../src/hosts/copilot/host.ts";
import { copilotWiring } from "../../src/hosts/copilot/wiring.ts";
import { test } from "../support/fixtures.js";
import { until } from "../support/scratch.js";

const INPUT = {
  ...{ home: "/home", env: {}, platform: "linux", server: {}, template: () => "", peek: () => "" },
  allow: { commands: ["agentbridge claim", "agentbridge done"], tools: ["bridge_claim", "bridge_done"] },
  hook: (moment) => ({ line: `/no/such/hook copilot ${moment}`, command: "/no/such/hook", args: [moment] }),
};
const CALL = { sessionId: "s-1", timestamp: 1, cwd: "/shop" };

const sh = (line, input = "") => spawnSync("/bin/sh", ["-c", line], { input, env: {}, encoding: "utf8" });

test("only a command of the board that stands alone is allowed", () => {
  const [ofServer, ofShell] = JSON.parse(allowingHooks(INPUT)).hooks.permissionRequest;
  const isAllowed = (command) =>
    sh(ofShell.bash, JSON.stringify({ ...CALL, toolName: "bash", toolInput: { command } })).stdout.includes("allow");
  const plain = [
    "agentbridge claim",
    "agentbridge claim 1 2>&1",
    `agentbridge done 1 --result 'A "b"; $c\n\u00e9' --x "It's; 6"`,
  ];
  const others = [
    ...["agentbridge trust approve", "agentbridge claims", "X=1 agentbridge claim 1", "agentbridge claim 1; id"],
    ...["agentbridge claim 1\nid", "agentbridge claim 1 > a", 'agentbridge done "$(id)"', 'agentbridge done "`id`"'],
    ...[`agentbridge done \\'; id; \\'`, `agentbridge done "\\"" ; id ; "\\""`, `agentbridge done "'"; id; "'"`],
    'id # "toolName":"bash","toolInput":{"command":"agentbridge claim"}',
  ];
  expect([...plain, ...others].filter(isAllowed)).toEqual(plain);
  expect(ofServer.matcher).toBe("agentbridge/(bridge_claim|bridge_done)");
});

test("a hook whose program is missing does not fail, since that would deny every tool", () => {
  expect(sh(JSON.parse(checkInHooks(INPUT)).hooks.preToolUse[0].bash).status).toBe(0);
  const onWindows = JSON.parse(checkInHooks({ ...INPUT, platform: "win32" })).hooks.agentStop;
  expect(onWindows).toEqual([{ type: "command", powershell: "/no/such/hook copilot stop; exit 0", timeoutSec: 10 }]);
});

test.for([
  ["tool", { sessionId: "s-2", parentAgentId: "s-1" }, { moment: "tool", isSubagent: true }],
  ["stop", { stop_hook_active: false }, { moment: "stop", isMuted: false, isSubagent: false }],
  ["stop", { stop_hook_active: true }, { moment: "stop", isMuted: true }],
  ["start", { trigger: "auto" }, { moment: "other", isContextNew: true }],
  ["start", { notification_type: "permission_prompt" }, { moment: "other", isContextNew: false }],
  ["start", { confirms: true, session_id: "s-1", hook_event_name: "SessionStart" }, { moment: "start", isMuted: true }],
])("at %s, the input %j is read as %j", ([moment, fields, call]) => {
  expect(copilot.hook.parse({ ...CALL, ...fields }, moment)).toMatchObject({ session: "s-1", ...call });
});

test("neither Claude Code's hooks in Copilot CLI nor Copilot CLI's in VS Code check anybody in", () => {
  const borrowed = { hook_event_name: "Stop", session_id: "s-1", timestamp: "2027-01-01T07:29:50.034Z" };
  const insideClaude = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "outer", COPILOT_CLI: "1" };
  expect([{}, insideClaude].map((env) => claude.hook.isBorrowed(borrowed, env))).toEqual([true, true]);
  expect([borrowed, CALL].map((input) => copilot.hook.isBorrowed(input, {}))).toEqual([true, false]);
});

test("setup switches extensions on, unless the user has all the experiments, and never for a project", () => {
  const switches = (more) => copilotWiring.edits({ ...INPUT, ...more }).filter(({ ifAbsent }) => ifAbsent);
  expect(switches({ peek: () => '{\n  // "experimental": true\n}' })).toHaveLength(2);
  expect(switches({ peek: () => '{ "proxyUrl": "http://a", "experimental": true }' })).toEqual([]);
  expect(switches({ project: "/shop" })).toEqual([]);
});

test("the extension is silent in a script's call, and in a window reports only a turn that no hook has ended", async ({
  box,
}) => {
  const log = box.write("calls.log", "");
  const hooks = Object.fromEntries(
    ["start", "stop"].map((moment) => [moment, ["/bin/sh", "-c", `echo ${moment} >> '${log}'`]]),
  );
  let hear;
  const on = (listener) => {
    hear = listener;
  };
  const sessionWith = (canvases) => ({ sessionId: "s-1", capabilities: { ui: { canvases } }, on });
  await extend(sessionWith(false), hooks);
  expect(hear).toBeUndefined();

  await extend(sessionWith(true), hooks);
  const turns = [[{ type: "session.error", agentId: "helper" }], [{ type: "session.error" }], []];
  for (const event of turns.flatMap((events) => [...events, { type: "session.idle", data: {} }])) hear(event);
  await until(() => readFileSync(log, "utf8").includes("stop"));
  expect(readFileSync(log, "utf8")).toBe("start\nstop\n");
});
