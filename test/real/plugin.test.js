import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { CHECKOUT, until } from "../support/scratch.js";
import { taskIn, test } from "./fixtures.js";
import { addTable, codex, listHooks } from "./hosts/codex.js";

const CLAUDE_SERVER = "mcp__plugin_agentbridge_agentbridge";
const LIST_TOOLS = "text(Object.keys(tools).join());";

/** What each host's user does: `run` runs the host's own program. */
const HOSTS = {
  claude: {
    call: (tool, input) => ({ name: `${CLAUDE_SERVER}__${tool}`, input }),
    remove: ["plugin", "uninstall", "agentbridge@agentbridge"],
    async install(box, run) {
      box.write(
        join(box.home, ".claude", "settings.json"),
        JSON.stringify({ permissions: { allow: [CLAUDE_SERVER] } }),
      );
      await run("plugin", "validate", CHECKOUT);
      await run("plugin", "marketplace", "add", CHECKOUT);
      await run("plugin", "install", "agentbridge@agentbridge");
    },
  },
  codex: {
    call: codex.mcpCall,
    // Codex starts a turn without waiting for a plugin's server.
    hasTools: async (turn) => (await turn.use({ name: "exec", input: LIST_TOOLS })).includes("bridge_claim"),
    remove: ["plugin", "remove", "agentbridge@agentbridge"],
    async install(box, run) {
      const config = join(box.home, ".codex", "config.toml");
      box.write(config, readFileSync(config, "utf8").replace("plugins = false", "remote_plugin = false"));
      await run("plugin", "marketplace", "add", CHECKOUT);
      await run("plugin", "add", "agentbridge@agentbridge");
      // This is what "Trust all" stores. For a plugin it covers the folder's content too.
      for (const { key, currentHash } of await listHooks(box)) {
        const [trusted_hash, trusted_content_hash] = currentHash.split("/");
        const trust = { trusted_hash, ...(trusted_content_hash && { trusted_content_hash }) };
        addTable(box, `hooks.state.${JSON.stringify(key)}`, trust);
      }
    },
  },
};

/** With plugins on, a host would fetch its maker's catalogue. This proxy hangs up instead. */
async function keepOnLoopback(box) {
  const proxy = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  onTestFinished(() => void proxy.close());
  Object.assign(box.env, { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NO_PROXY: "127.0.0.1" });
}

test.for(Object.keys(HOSTS))("with the plugin alone, %s does a task", async (name, { box, rig }) => {
  const host = HOSTS[name];
  const run = async (...args) => {
    const { code, stdout, stderr } = await box.spawn(name, args).ended;
    expect(code, stdout + stderr).toBe(0);
  };
  await keepOnLoopback(box);
  symlinkSync(CHECKOUT, join(box.folder("lib/node_modules"), "agentbridge"));
  // Not the default, so that the server finds it only if the host passes the variable on.
  box.data = box.env.AGENTBRIDGE_HOME = box.folder("board");
  box.configure({ wake: { enabled: false } });
  await host.install(box, run);
  await box.json(["send", "--to", name, "--subject", "Count the tests"]);

  const turn = await rig.start(name, "Hello.");
  expect(turn.transcript).toContain("agentbridge:agentbridge");
  const task_id = taskIn(turn.heard);
  if (host.hasTools) await until(() => host.hasTools(turn));
  await box.json(["send", "--to", name, "--subject", "Then count the docs"]);
  expect(await turn.use(host.call("bridge_claim", { task_id }))).toContain("Count the tests");
  expect(turn.heard).toContain("Then count the docs");
  await turn.use(host.call("bridge_done", { task_id, result: "There are 42" }));
  await box.json("cancel 2");
  await turn.use(host.call("bridge_inbox", {}));
  await turn.end();

  expect(await box.json(["show", task_id])).toMatchObject({ status: "completed", result: "There are 42" });
  const actor = { name, session: turn.conversation };
  expect(rig.events("task.changed").slice(0, 2)).toMatchObject([{ actor }, { actor }]);
  for (const moment of ["start", "prompt", "before-tool", "tool", "stop"]) {
    expect(existsSync(join(box.data, "sessions", `${name}.${moment}.fired`)), moment).toBe(true);
  }
  await run(...host.remove);
});
