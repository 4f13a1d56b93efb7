import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../fixtures.js";
import { addTable, codex } from "../hosts/codex.js";
import { EXTRA_SERVER, install, subjectOf } from "./subject.js";
import { contract } from "./suite.js";

/** A user who has allowed everything. */
export const permissiveCodex = {
  host: "codex",
  model: "gpt-6.2-sol",
  window: 475_000,

  prepare({ box }) {
    const file = join(box.home, ".codex", "config.toml");
    box.write(file, `sandbox_mode = "danger-full-access"\n${readFileSync(file, "utf8")}`);
    const { command, args } = EXTRA_SERVER;
    for (const name of ["mine", "agentbridge"]) {
      addTable(box, `mcp_servers.${name}`, { command, args, default_tools_approval_mode: "approve", required: true });
    }
  },

  writes: (file) => [
    ...[codex.shellCall(`echo 6 > ${file}`), codex.shellCall(`touch ${file}`), codex.writeCall(file)].map(
      (call) => async (turn) => expect(await turn.use(call)).toMatch(/read-only/i),
    ),
    async (turn) => {
      const tools = await turn.use({ name: "exec", input: "text(ALL_TOOLS.map(({ name }) => name).join());" });
      expect(tools).toContain("exec_command");
      expect(tools).not.toMatch(/mcp__(mine|agentbridge)/);
    },
  ],
};

/** The contract, and the traps that both ways of running Codex share. */
export function codexContract(descriptor) {
  contract(descriptor);

  test("a command that Codex leaves unreported bars a fallback, and its session can turn read-only", async ({
    box,
    rig,
  }) => {
    const { ask } = await install(subjectOf(descriptor), { box, rig }, { withServer: false });
    const settings = () => readFileSync(join(box.home, ".codex", "config.toml"), "utf8");
    const before = settings();
    const folder = box.repository("untrusted");
    const editing = await ask("Write", "--cwd", folder, "--permissions", "edit", "--fallback", "spare");
    await editing.shell("echo 6 > half.txt; echo 6 > ~/outside.txt");
    expect([join(folder, "half.txt"), join(box.home, "outside.txt")].map(existsSync)).toEqual([true, false]);
    editing.request.answer({ status: 429 });
    const limited = await editing.result();
    expect(limited).toMatchObject({ ok: false, agent: descriptor.agent, error: { code: "RATE_LIMITED" } });

    // Codex keeps the system prompt with which a session began.
    const options = ["--cwd", folder, "--session", limited.sessionId, "--system-prompt", "Whisper."];
    const reading = await ask("Read", ...options);
    expect(reading.transcript).toContain("Whisper.");
    expect(await reading.shell("echo 6 > more.txt")).toMatch(/read-only/i);
    await reading.finish("Read");
    expect(settings()).toBe(before);
  });
}
