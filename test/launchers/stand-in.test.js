import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { ask, recorded } from "./recorded-host.js";

const HOSTS = {
  gemini: { variable: "GEMINI_CLI_HOME", stream: "gemini-denied", inner: ".gemini", notes: "GEMINI.md" },
  reasonix: { variable: "REASONIX_HOME", stream: "reasonix-success", inner: ".", notes: "REASONIX.md" },
};

/** A host that runs `code` in its own folder, and then answers. `save` replaces a file, as hosts do. */
function host(box, name, code) {
  const { variable, stream, inner } = HOSTS[name];
  const script = `#!/usr/bin/env node
    const fs = require("node:fs");
    const path = require("node:path");
    process.chdir(path.join(process.env.${variable}, "${inner}"));
    const save = (file, text) => {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file + ".new", text, { mode: 0o600 });
      fs.renameSync(file + ".new", file);
    };
    fs.readFileSync(0);
    ${code};
    for (const line of ${JSON.stringify(recorded(stream))}) console.log(JSON.stringify(line));`;
  box.write(join(box.bin, name), script, 0o755);
}

const run = (box, name, ...more) => ask(box, name, "Go", "--system-prompt", "Be brief", ...more);
const textOf = (...parts) => readFileSync(join(...parts), "utf8");
const launching = (box) => join(dirname(box.config), "launching");

test.for(Object.keys(HOSTS))("what %s saves in its stand-in home reaches the real one", async (name, { box }) => {
  const home = join(box.home, `.${name}`);
  const { notes } = HOSTS[name];
  const login = box.write("dotfiles/login.json", "old");
  box.write(join(home, notes), "Mine");
  symlinkSync(login, join(home, "login.json"));
  host(box, name, `save("login.json", "new"); save("a/b.lock", "b"); fs.appendFileSync("${notes}", "Learnt")`);

  expect(await run(box, name)).toMatchObject({ ok: true });
  expect([textOf(login), textOf(home, "a/b.lock"), textOf(home, notes)]).toEqual(["new", "b", "Mine\nLearnt"]);
  expect(lstatSync(join(home, "login.json")).isSymbolicLink()).toBe(true);
  expect(lstatSync(login).mode & 0o777).toBe(0o600);
  expect(readdirSync(home).filter((file) => /settings|config|agentbridge|run-/.test(file))).toEqual([]);
  expect(readdirSync(launching(box))).toEqual([]);
});

test("a file that would replace one that the run has not seen is kept beside it", async ({ box }) => {
  const login = box.write(join(box.home, ".gemini/login.json"), "old");
  box.write(join(box.home, ".gemini/settings.json"), "{}");
  box.write(join(box.home, "notes/plan.md"), "mine");
  host(
    box,
    "gemini",
    `save("../notes/plan.md", "its"); save("../report.md", "report"); save("settings.json", "changed");
    save("login.json", "run's"); save(${JSON.stringify(login)}, "window's")`,
  );
  await run(box, "gemini");
  const both = (file) => [textOf(box.home, file), textOf(box.home, `${file}.run-1`)];
  expect(both("notes/plan.md")).toEqual(["mine", "its"]);
  expect(both(".gemini/login.json")).toEqual(["window's", "run's"]);
  expect(both(".gemini/settings.json")).toEqual(["{}", "changed"]);
  expect(textOf(box.home, "report.md")).toBe("report");
});

test("an ephemeral run leaves its login, and neither its session nor its choice of servers", async ({ box }) => {
  host(box, "reasonix", 'for (const file of ["login", "projects/a", "cache/a", "mcp-activation.json"]) save(file, "")');
  await run(box, "reasonix", "--ephemeral");
  expect(readdirSync(join(box.home, ".reasonix"))).toEqual(["login"]);
});

test("the next run hands back what a killed one has left", async ({ box }) => {
  host(box, "reasonix", 'save("login", "new"); process.kill(process.ppid, "SIGKILL"); process.exit()');
  await box.run("ask reasonix Go");
  // A courier does this once it has found the run to be lost.
  rmSync(join(launching(box), "run-1"), { recursive: true, force: true });
  expect(existsSync(join(box.home, ".reasonix/login"))).toBe(false);

  host(box, "reasonix", 'fs.readFileSync("login")');
  expect(await run(box, "reasonix")).toMatchObject({ ok: true });
  expect(textOf(box.home, ".reasonix/login")).toBe("new");
  expect(readdirSync(launching(box))).toEqual([]);
});
