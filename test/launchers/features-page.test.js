import { expect, test } from "vitest";
import { commandLauncher } from "../../src/hosts/launch/command.ts";
import { FEATURES } from "../../src/hosts/launch/launcher.ts";
import { LAUNCHERS } from "../../src/hosts/launchers.ts";

const INTRODUCTION = `# Run features

What each kind of agent can do in a [run](runs.md). This page is made from the launchers' own declarations, which
\`npm run test:real\` holds against the real programs. \`agentbridge providers --json\` gives the same for your settings, with
the reason for each gap. Schemas, text attachments, fallbacks, worktrees and time limits work with all.

\`mcp\` is extra MCP servers and \`--toolsets\`. \`wake\` is being launched for a task from \`send\`. \`harness\` is lending its tools to an
[HTTP model](endpoints.md). The levels of an ACP agent or a command are those [that you declare](run-levels.md), and an ACP agent has
a feature only if it offers it. A command takes a model through \`modelArgs\`. [Quota and context](quota.md) explains the last
four rows.`;

const METERS = {
  "tells quota": ({ quota }) => quota,
  "can be asked for it": ({ quota }) => quota?.read,
  "tells context": ({ measures }) => measures,
  "compacts when told": ({ compacts }) => compacts,
};

/** Padded as the formatter would. */
function table(launchers) {
  const header = ["Feature", ...launchers.map(({ title }) => title)];
  const row = (name, has) => [name, ...launchers.map((launcher) => (has(launcher) ? "yes" : "no"))];
  const rows = [
    ...FEATURES.map((name) => row(`\`${name}\``, ({ lacks }) => !lacks[name])),
    ...Object.entries(METERS).map(([name, has]) => row(name, has)),
  ];
  const widths = header.map((title, column) => Math.max(3, title.length, ...rows.map((row) => row[column].length)));
  return [header, widths.map((width) => "-".repeat(width)), ...rows]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

test("the docs' table of features is what the launchers declare (`npx vitest run features-page -u` rewrites it)", async () => {
  const all = [...new Set(Object.values(LAUNCHERS)), commandLauncher({ modelArgs: [] })];
  const page = [
    INTRODUCTION,
    table(all.filter(({ isUnverified }) => !isUnverified)),
    "## Unverified\n\nThese follow their makers' documents, and have never been run.",
    table(all.filter(({ isUnverified }) => isUnverified)),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/run-features.md");
});
