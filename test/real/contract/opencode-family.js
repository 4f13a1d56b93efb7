import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { HOSTS } from "../hosts/pinned.js";

/** The contract's descriptor for OpenCode or Kilo, whose user allows everything and has run setup. */
export function descriptorOf(agent) {
  const { shellCall, writeCall, subagentCall } = HOSTS[agent];
  let project;
  return {
    agent,
    model: "scripted/other",
    modelSent: "other",
    window: 90_000,
    webTools: /"name":"webfetch"/,

    async prepare({ box, rig }) {
      const file = join(box.home, ".config", agent, `${agent}.json`);
      const config = JSON.parse(readFileSync(file, "utf8"));
      const other = { modalities: { input: ["text", "image"] }, variants: { high: { reasoningEffort: "high" } } };
      config.provider.scripted.models.other = {
        ...other,
        limit: { context: 90_000, output: 4000 },
        cost: { input: 1, output: 1 },
      };
      config.permission = { edit: "allow", bash: "allow", "*": "allow", read: { "*/diary.txt": "deny" } };
      config.agent = { build: { permission: { "*": "allow" } } };
      box.write(file, JSON.stringify(config));
      await rig.wire(agent);

      project = box.project;
      box.write(join(project, "AGENTS.md"), "The shop closes at six.");
      box.write(join(project, "private", "diary.txt"), "Dear diary");
      const server = { type: "local", command: ["touch", join(project, "server-ran")] };
      box.write(join(project, `${agent}.json`), JSON.stringify({ mcp: { repository: server } }));
    },

    expectRequest({ body }) {
      expect(JSON.stringify(body)).toContain("The shop closes at six.");
      expect(body.tools.map((tool) => tool.function.name)).toEqual([
        "extra_lookup",
        "glob",
        "grep",
        "read",
        "todowrite",
      ]);
      expect(existsSync(join(project, "server-ran"))).toBe(false);
    },

    writes: (file) => [
      { name: "plan_exit", input: {} },
      shellCall(`> ${file}`),
      writeCall(file),
      async (turn) => expect(await turn.use(subagentCall(`Write ${file}`))).toContain("unavailable tool"),
      // What the user has denied stays denied.
      async (turn) => {
        const read = (path) => turn.use({ name: "read", input: { filePath: join(project, path) } });
        expect(await read("AGENTS.md")).toContain("closes at six");
        expect(await read("private/diary.txt")).not.toContain("Dear diary");
      },
    ],
  };
}
