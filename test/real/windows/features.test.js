import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT } from "../../support/scratch.js";
import { isBrief } from "../brief.js";
import { PWSH } from "../hosts/pinned.js";
import { test as always, outputOf, PROGRAM } from "./fixtures.js";
import { NODE } from "./wine.js";

const test = always.skipIf(isBrief);
const FINISH =
  'const [id] = /(?<=claim )\\d+/.exec(prompt); bridge("claim " + id); bridge("done " + id + " --result Fixed");';

test("a workflow runs an agent and a batch file", async ({ pc }) => {
  pc.agent("helper", 'console.log("A plan")');
  pc.write("echo.cjs", "console.log(JSON.stringify(process.argv.slice(2)))");
  pc.write("echo it.cmd", '@node "%~dp0echo.cjs" %*\r\n');
  const steps = [
    { id: "plan", agent: "helper", prompt: "Plan" },
    { id: "echo", after: ["plan"], run: ["./echo it", "two words"] },
  ];
  pc.write("flow.json", `\ufeff${JSON.stringify({ name: "flow", steps }, null, 2).replaceAll("\n", "\r\n")}`);
  expect(JSON.parse((await pc.json("workflow run flow.json")).result)).toEqual(["two words"]);
});

test("a prompt may be longer than cmd.exe takes, and one that Windows cannot take is refused", async ({ pc }) => {
  pc.agent("helper", "console.log(prompt.length)", { inputMode: "argument" });
  const ask = (length) => pc.start("ask helper -", { input: "a".repeat(length) }).ended;
  expect(await outputOf(ask(20_000))).toBe("20000\n");
  expect((await ask(40_000)).stderr).toContain("over 30 KiB");
});

test("a run's request waits until the person allows it", async ({ pc }) => {
  pc.write("asking.cjs", readFileSync(join(CHECKOUT, "test", "support", "asking-agent.cjs")));
  const log = `${pc.home}\\steps.jsonl`;
  const args = ["asking.cjs", "?npm install left-pad"];
  pc.agent("helper", "", { command: "node", protocol: "acp", args, env: { STEPS_LOG: log } });
  await pc.json("dispatch helper Cart --permissions edit");
  const request = await pc.until(async () => (await pc.json("show 1")).request);
  await pc.json(["allow", "1", "--request", request.id]);
  expect(await pc.json("wait 1")).toMatchObject({ status: "completed" });
  expect(JSON.parse(pc.read(log))).toMatchObject({ isAllowed: true });
});

test("a pause stops a run, and its work goes on after resume", async ({ pc, wine }) => {
  pc.agent("helper", 'fs.writeFileSync("started", ""); setInterval(() => {}, 1000)');
  await pc.json("send --to helper --subject Cart");
  await pc.until(() => pc.read("started") !== undefined);
  await pc.json("pause --now");
  await pc.until(() => !wine.processes.some((line) => line.includes("fake-host")));
  pc.agent("helper", FINISH);
  await pc.json("resume");
  expect(await pc.json("wait 1")).toMatchObject({ status: "completed", result: "Fixed" });
});

test("work over the hourly limit has a waiter, which uninstall ends", async ({ pc, wine }) => {
  pc.agent("helper", FINISH);
  pc.configure({ wake: { launchesPerHour: 1 } });
  await pc.json("send --to helper --subject Cart");
  await pc.until(() => pc.events("run.ended").length > 0);
  await pc.json("send --to helper --subject Till");
  const isWaiting = () => wine.processes.some((line) => line.includes("waiter.cjs"));
  await pc.until(isWaiting);
  await pc.json("uninstall");
  await pc.until(() => !isWaiting());
  expect(await pc.json("show 2")).toMatchObject({ status: "pending" });
});

test("a courier is no child of its command, so that ending a host's tree spares it", async ({ pc }) => {
  pc.agent("helper", "console.log(process.ppid)");
  pc.write(
    "note.cjs",
    'require("node:fs").writeFileSync(process.env.TEMP + "/" + process.pid, JSON.stringify(process, ["ppid", "argv"]))',
  );
  await pc.json("dispatch helper Cart", {
    env: { NODE_OPTIONS: `--require ${JSON.stringify(`${pc.project}\\note.cjs`)}` },
  });
  const noted = (pid) => JSON.parse(pc.read(`${pc.env.TEMP}\\${pid}`));
  const courier = noted((await pc.json("wait 1")).result);
  expect(courier.argv).toContain("courier");
  expect(noted(courier.ppid).argv).not.toContain("dispatch");
});

test("doctor finds setup's work in order, and uninstall leaves the settings as they were", async ({ pc }) => {
  const [settings, own] = [`${pc.home}\\.gemini\\settings.json`, '\ufeff{\r\n  // Mine\r\n  "theme": "dark"\r\n}\r\n'];
  pc.write(settings, own);
  await pc.json("setup --agent gemini");
  expect(pc.read(settings)).toContain("hook gemini");
  const report = await outputOf(pc.start("doctor").ended);
  for (const check of ["gemini wiring", "gemini hook", "gemini mcp", "path: bridge"])
    expect(report).toMatch(new RegExp(`^ok +${check}`, "m"));
  await pc.json("uninstall");
  expect(pc.read(settings)).toBe(own);
  expect(existsSync(pc.unix(`${pc.home}\\.gemini\\GEMINI.md`))).toBe(false);
});

// Git Bash hangs under Wine and PowerShell does nothing, so their builds for Linux read the line.
test("bash and PowerShell read a hook line as the same words", async ({ pc }) => {
  await pc.json("setup --agent codex");
  const [{ command: line }] = JSON.parse(pc.read(`${pc.home}\\.codex\\hooks.json`)).hooks.Stop[0].hooks;
  const words = [...[NODE, PROGRAM].map((path) => path.replaceAll("\\", "/")), "hook", "codex", "stop"];
  const env = {
    HOME: pc.unix(pc.home),
    LINE: line,
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
  };
  const linesOf = (program, ...args) => execFileSync(program, args, { env, encoding: "utf8" }).trim().split("\n");
  expect(linesOf("/bin/bash", "-c", `printf '%s\\n' ${line}`)).toEqual(words);
  const parse = "[scriptblock]::Create($env:LINE).Ast.EndBlock.Statements.PipelineElements.CommandElements.Value";
  expect(linesOf(PWSH, "-NoProfile", "-Command", parse)).toEqual(words);
});
