import { readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import which from "which";
import { doctor, finding } from "../doctor/findings.js";
import { filesIn } from "../support/data-folder.js";
import { processesIn } from "../support/processes.js";
import { until } from "../support/scratch.js";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";
import { ModelServer } from "./model/server.js";

const BOTH = ["claude", "codex"];

async function setUp(box) {
  for (const name of Object.keys(HOSTS)) if (!BOTH.includes(name)) rmSync(join(box.bin, name));
  // By this, Cline's editor extension is known.
  rmSync(join(box.home, ".cline"), { recursive: true });
  for (const name of ["bwrap", "socat"]) symlinkSync(which.sync(name), join(box.bin, name));
  await box.json(["setup", "--agent", ...BOTH]);
}

function editCodexConfig(box, edit) {
  const file = join(box.home, ".codex", "config.toml");
  box.write(file, edit(readFileSync(file, "utf8")));
}

test("untrusted hooks are reported with how to approve them; trusted and fired, they pass", async ({ box, rig }) => {
  await setUp(box);
  const config = () => readFileSync(join(box.home, ".codex", "config.toml"), "utf8");
  const before = config();
  const fresh = await doctor(box);
  expect(fresh.problems).toEqual(["warning claude fired", "warning codex fired", "warning codex trust"]);
  expect(fresh.of("codex trust")).toEqual([finding("warning", /skips (\d+) of our \1 hooks/, "/hooks")]);
  expect(config()).toBe(before);
  expect(readdirSync(box.data)).toEqual([]);

  await HOSTS.codex.afterSetup(box);
  for (const name of BOTH) {
    const turn = await rig.start(name, "Look around.");
    await turn.shell("agentbridge whoami");
    await turn.end();
  }
  expect(await doctor(box, ["--strict"])).toMatchObject({ ok: true, problems: [] });

  editCodexConfig(box, (text) => text.replace("[features]\n", "$&hooks = false\n"));
  expect((await doctor(box)).of("codex trust")).toEqual([finding("failure", "none of our hooks", "hooks = false")]);
});

test("Codex's real sandbox shows a grant that is gone, too wide or overridden", async ({ box, rig: _ }) => {
  await setUp(box);
  const sandbox = async (edit) => {
    editCodexConfig(box, edit);
    return (await doctor(box)).of("codex sandbox");
  };
  const roots = (folders) => (text) =>
    text.replace(/^writable_roots.*/m, `writable_roots = ${JSON.stringify(folders)}`);
  const passed = finding("ok", "can write the board");
  expect(await sandbox(roots([]))).toEqual([finding("failure", `cannot write ${box.data}`, "setup --repair")]);
  await box.json("setup --repair");
  expect(await sandbox(String)).toEqual([passed]);
  expect(await sandbox(roots([box.data, join(box.home, ".config")]))).toEqual([
    passed,
    finding("failure", "own limits"),
  ]);
  // A permission profile sets the roots aside, so reading the settings would not find this.
  const profile = 'default_permissions = ":read-only"\n';
  expect(await sandbox((text) => profile + text)).toEqual([finding("failure", "cannot write", "profile :read-only")]);
});

test("--live gets an answer from each host's model, and takes nobody's mail", async ({ box, rig: _ }) => {
  const models = [];
  for (const name of BOTH) {
    // The rig's own models would take a call without tools for a side job.
    const { format, useModel } = HOSTS[name];
    const model = new ModelServer({
      ...format,
      read: (...request) => ({ ...format.read(...request), hasTools: true }),
    });
    onTestFinished(() => model.close());
    useModel(box, await model.listen());
    models.push(model);
  }
  await setUp(box);
  await HOSTS.codex.afterSetup(box);
  for (const name of BOTH) await box.json(["send", "--to", name, "--subject", "Private matter", "--no-wake"]);
  const before = filesIn(box.data);

  const running = doctor(box, ["--live"]);
  for (const { waiting } of models) {
    const { messages, answer } = await until(() => waiting.shift(), { timeout: 60_000, what: "a call to the model" });
    const heard = messages.map(({ text }) => text).join("\n");
    expect(heard).not.toContain("Private matter");
    answer({ text: `pong${/followed by the number (\d+)/.exec(heard)[1]}` });
  }
  const { of } = await running;
  for (const name of BOTH) expect(of(`${name} live`)).toEqual([finding("ok", "answered, and it ran our hooks")]);
  expect(models.flatMap(({ waiting }) => waiting)).toEqual([]);
  expect(filesIn(box.data)).toEqual(before);
  await until(() => processesIn(box.root).length === 0);
});
