// Runs the shell examples of the docs as they are written, each page's in order on a board of its own.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT } from "../support/scratch.js";
import { test } from "../support/team.js";
import { withGit } from "../workflows/support.js";

const read = (page) => readFileSync(join(CHECKOUT, page), "utf8");
const blocksIn = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`(?:${language})\\n([^]*?)^\`\`\``, "gm"))].map(([, block]) => block);
const linesOf = (page) =>
  blocksIn(page, "sh").flatMap((block) => block.match(/^(git diff \| )?agentbridge .*/gm) ?? []);

/** These stay until they are stopped, or need a server or a real host. Each has tests of its own. */
const NOT_HERE =
  /^agentbridge (serve|ui|attach|setup|doctor|tui(?!.*--once)|remote (connect|follow)|ask (ollama|local|codex@))\b|--min-remaining/;
/** The stand-ins cannot review or vote, so these are only checked and planned. */
const WORKFLOWS = /^agentbridge (pipeline|fix|ensemble|workflow run)/;

const anAsk = async (box) => (await box.json("ask claude Hello")).runId;
const aTask = async (box) => (await box.json("send --to gemini --subject Cart")).id;

/** What a page takes for granted. Each gives the ids to put in place of the page's own. */
const GIVENS = {
  "README.md": async (box) => ({ 12: await aTask(box) }),
  "docs/guidance.md": () => ({ 7: "3" }),
  "docs/handoff.md": async (box) => ({ 12: await aTask(box), "run-7": await anAsk(box) }),
  // Run options need a run, which the stand-ins may not start.
  "docs/runs.md": async (box, team) => {
    team.configure({ wake: { launchesPerHour: 0 } });
    return { "run-12": await anAsk(box) };
  },
  "docs/import.md": (box) => {
    box.write(join(box.home, ".agent-bridge", "board.json"), '{ "version": 1, "tasks": [] }');
    const issue = { id: "bd-1", title: "Cart", status: "open", created_at: "2026-01-05T09:30:00Z" };
    box.write(join(box.project, ".beads", "issues.jsonl"), JSON.stringify(issue));
  },
  "docs/overnight.md": (box, team) => {
    team.configure({ wake: { launchesPerHour: 0 } });
    box.write(join(box.project, "PLAN.md"), "- [ ] Add the endpoint\n");
  },
  "docs/backlog.md": (box, team) => {
    team.configure({ wake: { launchesPerHour: 0 } });
    box.write(join(box.project, "PLAN.md"), "- [ ] Add the endpoint\n- [ ] Show the cart\n");
    box.write(join(box.project, "plan.json"), blocksIn("docs/backlog.md", "json")[0]);
    return { 12: "1" };
  },
  "docs/raw-log.md": (box) => void box.write(join(box.home, "coder.log"), "It failed\n"),
  "docs/secrets.md": (box) => void box.write(join(box.project, "leaked-key.txt"), "a-key-that-got-out"),
  "docs/snapshots.md": async (box) => ({ "3f9a1c2e": (await box.json("snapshot create")).id }),
  "docs/workflows.md": async (box) => {
    box.write(join(box.project, "feature.yaml"), blocksIn("docs/workflows.md", "yaml")[0]);
    box.write(join(box.project, "src", "cart.ts"), "Before");
    const { id } = await box.json("snapshot create");
    box.write(join(box.project, "src", "cart.ts"), "After");
    return { "3f9a1c2e": id };
  },
};

const PAGES = ["README.md", ...readdirSync(join(CHECKOUT, "docs")).map((name) => `docs/${name}`)].filter((page) =>
  page.endsWith(".md"),
);

test.for(PAGES.filter((page) => linesOf(page).some((line) => !NOT_HERE.test(line))))(
  "the commands of %s work",
  async (page, { box, team }) => {
    withGit(box);
    team.configure({ wake: { enabled: false } });
    for (const host of ["claude", "codex", "gemini"]) team.host(host, [[{ replay: `${host}-success` }]]);
    box.write(join(box.bin, "npm"), "#!/bin/sh\n", 0o755);
    const ids = (await GIVENS[page]?.(box, team)) ?? {};
    for (const line of linesOf(page).filter((line) => !NOT_HERE.test(line))) {
      const command = line
        .replace(/(?<= )(run-)?\d[\da-f]*(?= |$)/, (id) => ids[id] ?? id)
        .replace(WORKFLOWS, "$& --dry-run");
      const { code, stderr } = await box.spawn("/bin/sh", ["-c", command]).ended;
      expect(code, `${line}\n${stderr}`).toBe(0);
    }
  },
);

test("the first steps call no model, however slowly they are typed", async ({ box, team }) => {
  withGit(box);
  team.host("codex", [[{ replay: "codex-success" }]]);
  for (const line of linesOf("docs/first-steps.md")) {
    const { code, stdout, stderr } = await box.spawn("/bin/sh", ["-c", line]).ended;
    expect(code, `${line}\n${stderr}`).toBe(0);
    expect(stdout, line).not.toContain("headless run");
    await team.settled();
  }
  const { status, delivery } = await box.json("show 1");
  expect([status, delivery.attempts.filter(({ channel }) => channel === "launch")]).toEqual(["completed", []]);
});

test("every example of config.json is accepted without a warning", async ({ box }) => {
  const isSettings = (block) =>
    /^\{\s*(\/\/.*\s*)?"(ceiling|agents|eventHooks|context|proxy|constitution|rawLog)"/.test(block);
  const examples = PAGES.flatMap((page) => blocksIn(page, "jsonc?").filter(isSettings));
  expect(examples.length).toBeGreaterThan(5);
  for (const example of examples) {
    box.write(box.config, example);
    expect(await box.run("whoami"), example).toMatchObject({ code: 0, stderr: "" });
  }
});
