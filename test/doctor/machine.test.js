import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { test } from "../support/fixtures.js";
import { doctor, finding, patched } from "./findings.js";

/** A program that notes its arguments in `calls`, then runs `script`. */
function program(box, name, script = "") {
  return box.write(join(box.bin, name), `#!/bin/sh\necho "${name} $*" >>'${box.root}/calls'\n${script}\n`, 0o755);
}

function calls(box) {
  return existsSync(join(box.root, "calls")) ? readFileSync(join(box.root, "calls"), "utf8") : "";
}

test("a setting that means nothing is a warning with its line", async ({ box }) => {
  box.write(box.config, '{\n"celing": "edit"}');
  expect((await doctor(box)).of("config")).toEqual([finding("warning", /line 2: celing .*ceiling/)]);
});

test("settings that a symlink puts inside the data folder fail", async ({ box }) => {
  box.write(join(box.data, "settings", "config.json"), "{}");
  symlinkSync(join(box.data, "settings"), join(box.home, "settings"));
  const { of } = await doctor(box, [], { env: { AGENTBRIDGE_CONFIG: "~/settings/config.json" } });
  expect(of("config")).toEqual([finding("failure", "inside the data folder", "AGENTBRIDGE_CONFIG")]);
});

test.for([
  ["20.9.0", "failure"],
  ["20.19.0", "ok"],
  ["21.7.3", "failure"],
  ["22.2.0", "failure"],
  ["22.3.0", "ok"],
  ["100.0.0", "ok"],
])("Node %s: %s", async ([version, status], { box }) => {
  const env = patched(box, `Object.defineProperty(process.versions, "node", { value: "${version}" });`);
  expect((await doctor(box, [], { env })).of("node")).toEqual([finding(status, version)]);
});

test("other programs under our names are told by reading them, and never run", async ({ box }) => {
  rmSync(join(box.bin, "agentbridge"));
  expect((await doctor(box)).of("path")).toEqual([finding("warning", "agentbridge is not on PATH")]);
  program(box, "agentbridge");
  program(box, "bridge", "# /etc/iproute2/rt_tables");
  expect((await doctor(box)).of("path")).toEqual([
    finding("warning", "does not seem to be this installation"),
    finding("warning", "the network tool of iproute2", "Type agentbridge"),
  ]);
  expect(calls(box)).toBe("");
});

test("a link and a launcher script both count as this installation", async ({ box }) => {
  program(box, "bridge", `exec node '${box.program}' "$@"`);
  const ours = finding("ok", "is this installation");
  expect((await doctor(box)).of("path")).toEqual([ours, ours]);
});

describe.runIf(process.platform === "linux")("notifications", () => {
  const DESKTOP = { AGENTBRIDGE_NOTIFY: "", DBUS_SESSION_BUS_ADDRESS: "unix:path=/nonexistent" };
  const check = async (box, env = DESKTOP, flags = []) => (await doctor(box, flags, { env })).of("notifications");

  test("may be switched off in either way", async ({ box }) => {
    expect(await check(box, {})).toEqual([finding("ok", "AGENTBRIDGE_NOTIFY=0")]);
    box.configure({ notify: false });
    expect(await check(box)).toEqual([finding("ok", "Switched off in config.json")]);
  });

  test("need notify-send, a bus and a daemon, and none is shown", async ({ box }) => {
    expect(await check(box)).toEqual([finding("warning", "notify-send is not on PATH", "libnotify")]);
    program(box, "notify-send");
    expect(await check(box, { AGENTBRIDGE_NOTIFY: "" })).toEqual([finding("warning", "no session bus")]);
    expect(await check(box)).toEqual([finding("skipped", "--live")]);
    program(box, "dbus-send", "echo refused >&2; exit 1");
    expect(await check(box)).toEqual([finding("warning", /does not answer.*refused/)]);
    program(box, "dbus-send", "echo org.freedesktop.DBus");
    expect(await check(box)).toEqual([finding("warning", "No notification daemon", "dunst")]);
    program(box, "dbus-send", "case $* in *Activatable*) echo org.freedesktop.Notifications; esac");
    expect(await check(box)).toEqual([finding("ok", "on demand")]);
    expect(calls(box)).not.toContain("notify-send");
  });

  test("are tried for real with --live", async ({ box }) => {
    program(box, "notify-send");
    expect(await check(box, DESKTOP, ["--live"])).toEqual([finding("ok", "raised")]);
    expect(calls(box)).toBe("notify-send agentbridge doctor Notifications work.\n");
    program(box, "notify-send", "echo nobody listens >&2; exit 1");
    expect(await check(box, DESKTOP, ["--live"])).toEqual([finding("warning", "nobody listens")]);
  });
});
