import { join } from "node:path";
import { afterAll, expect } from "vitest";
import { test } from "../support/fixtures.js";

const platform = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "win32" });
afterAll(() => void Object.defineProperty(process, "platform", platform));

const { Processes } = await import("../../src/runs/process/processes.ts");
const { withoutShim } = await import("../../src/runs/process/without-shim.ts");

test("on Windows, neither a prompt nor a system prompt becomes an argument of a batch file", () => {
  const texts = { prompt: "a & b", systemPrompt: "%PATH%" };
  const processes = new Processes({
    program: "C:\\My Tools\\agent.CMD",
    signal: new AbortController().signal,
    ...texts,
  });
  for (const text of Object.values(texts)) {
    expect(() => processes.start({ args: ["run", `--text=${text}`] })).toThrow("must not see task text");
  }
});

const NPM = `@ECHO off
GOTO start
:find_dp0
SET dp0=%~dp0
EXIT /b
:start
SETLOCAL
CALL :find_dp0`;
const NPM_SCRIPT = String.raw`${NPM}

IF EXIST "%dp0%\node.exe" (
  SET "_prog=%dp0%\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" --no-warnings=DEP0040 "%dp0%\my host\cli.js" %*`;
const PNPM = String.raw`@SETLOCAL
@IF NOT DEFINED NODE_PATH (
  @SET "NODE_PATH=C:\modules"
) ELSE (
  @SET "NODE_PATH=C:\modules;%NODE_PATH%"
)
@IF EXIST "%~dp0\node.exe" (
  "%~dp0\node.exe"  "%~dp0\my host\cli.js" %*
) ELSE (
  @SET PATHEXT=%PATHEXT:;.JS;=;%
  node  "%~dp0\my host\cli.js" %*
)`;

test("a package manager's shim gives way to what it starts, and anybody else's batch file stays", ({ box }) => {
  const [node, script] = [box.write("bin/node.exe", ""), join(box.bin, "my host", "cli.js")];
  const started = (name, text) =>
    withoutShim({ program: box.write(`bin/${name}`, `${text}\n`.replaceAll("\n", "\r\n")), args: ["a"], env: {} });
  const plain = { program: node, args: ["--no-warnings=DEP0040", script, "a"], env: {} };
  expect(started("npm.CMD", NPM_SCRIPT)).toEqual(plain);
  expect(started("yarn.cmd", String.raw`@"%~dp0\npm.CMD"   %*`)).toEqual(plain);
  expect(started("pnpm.cmd", PNPM)).toEqual({ program: node, args: [script, "a"], env: { NODE_PATH: "C:\\modules" } });
  expect(started("native.cmd", `${NPM}\n"%dp0%\\host.exe"   %*`).program).toBe(join(box.bin, "host.exe"));
  expect(started("own.cmd", `SET KEY=mine\n${NPM_SCRIPT}`).program).toBe(join(box.bin, "own.cmd"));
  expect(started("loop.cmd", '@"%~dp0loop.cmd" %*').program).toBe(join(box.bin, "loop.cmd"));
});
