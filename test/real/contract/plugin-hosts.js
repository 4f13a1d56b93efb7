// What pi, OpenCode and Kilo have in common beyond the contract: a plugin of ours sets each of their runs up.
import { existsSync, readdirSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { taskIn, test } from "../fixtures.js";
import { HOSTS } from "../hosts/pinned.js";
import { anthropicMessages } from "../model/anthropic-messages.js";
import { openaiChat } from "../model/openai-chat.js";

const KEY = "dummy-key-of-the-endpoint";
const FORMATS = { openai: openaiChat, anthropic: anthropicMessages };

export function wakes(name) {
  test(`a woken ${name} finishes a read-only task with no setup`, async ({ box, rig }) => {
    await box.json(["send", "--to", name, "--subject", "Count the tests", "--permissions", "read-only"]);
    const turn = await rig.woken(name);
    const id = taskIn(turn.heard);
    expect(await turn.mcp("bridge_claim", { task_id: id })).toContain(`Claimed task ${id}`);
    await turn.mcp("bridge_done", { task_id: id, result: "There are 42" });
    await turn.end();
    expect(await box.json(["show", id])).toMatchObject({ status: "completed", result: "There are 42" });
    expect(rig.events("task.changed").at(-1).actor).toMatchObject({ name, session: turn.run });
  });
}

/** The one launch also shows what the `edit` level lets through. */
export function lendsTools(name, api, { settingsFolder }) {
  test(`${name} lends its tools to a model with the ${api} API, which edits only within limits`, async ({
    box,
    rig,
  }) => {
    const url = await rig.addModel("local", FORMATS[api]);
    const local = { url, api, keyVariable: "LOCAL_KEY", model: "vendor/small:7b", harness: name };
    box.configure({ agents: { local }, allowedCommands: ["cat"] });
    const settings = () => textsIn(join(box.home, settingsFolder));
    const before = settings();
    const commandLine = recordArguments(box, name);

    const turn = await rig.ask("local", ["local", "/help me", "--permissions", "edit"], { env: { LOCAL_KEY: KEY } });
    const { headers, body } = turn.request;
    expect(headers["x-api-key"] ?? headers.authorization).toContain(KEY);
    expect(body.model).toBe("vendor/small:7b");
    expect(turn.transcript).toContain("/help me");
    expect(commandLine()).toContain("vendor/small:7b");
    expect(commandLine()).not.toContain(KEY);

    await expectEditLimits(HOSTS[name], box, turn);
    expect(await turn.finish("Done")).toMatchObject({ ok: true, agent: "local", text: "Done" });
    expect(settings()).toMatchObject(before);
    expect(JSON.stringify(settings())).not.toContain(url);
    expect(rig.model(name).waiting).toEqual([]);
  });
}

/** pi blanks its command line as it starts, so the process list would show nothing. */
function recordArguments(box, name) {
  const program = join(box.bin, name);
  const record = box.write("arguments.txt", "");
  renameSync(program, `${program}-itself`);
  box.write(program, `#!/bin/sh\necho "$@" > '${record}'\nexec '${program}-itself' "$@"\n`, 0o755);
  return () => readFileSync(record, "utf8");
}

async function expectEditLimits({ writeCall, shellCall }, box, turn) {
  const outside = box.folder("outside");
  symlinkSync(outside, join(box.project, "link"));
  await turn.use(writeCall(join(box.project, "src", "the limit.txt")));
  expect(await turn.use(shellCall("cat 'src/the limit.txt'"))).toMatch(/^6/);

  const paths = [join(outside, "a"), join(box.project, "link", "b"), join(box.project, ".git", "config")];
  const commands = ["touch ../outside/c", "cat /dev/null > ../outside/d", "> ../outside/e", "cat $(touch link/f)"];
  for (const call of [...paths.map(writeCall), ...commands.map(shellCall)]) {
    expect(await turn.use(call), JSON.stringify(call)).toContain("Denied at the edit level");
  }
  expect(readdirSync(outside)).toEqual([]);
  expect(existsSync(join(box.project, ".git", "config"))).toBe(false);
}

function textsIn(folder) {
  const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
  return Object.fromEntries(files.map((file) => [file, readFileSync(join(folder, file), "utf8")]));
}
