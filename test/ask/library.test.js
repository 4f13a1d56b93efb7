import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT } from "../support/scratch.js";
import { test } from "../support/team.js";
import { answers, never, READER } from "./steps.js";

const IMPORT = 'import { openBoard, ask, run, fanout, race } from "agentbridge";\n';

function link(box) {
  symlinkSync(CHECKOUT, join(box.folder("shop/node_modules"), "agentbridge"));
}

/** Runs a program that prints one JSON value, and must then exit by itself. */
async function program(box, code) {
  link(box);
  const { stdout, stderr } = await box.spawn(process.execPath, [box.write("shop/main.mjs", IMPORT + code)]).ended;
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

test("the library asks, streams, fans out and races, and exports nothing else", async ({ box, team }) => {
  team.program("echo", "console.log(process.argv[2] ?? prompt)");
  team.agent("slow", [[never]], READER);
  const seen = await program(
    box,
    `const events = [];
    for await (const { type } of run("echo", "Streamed")) events.push(type);
    const asked = await ask("echo", "Go", { args: ["[1]"], schema: { type: "array" } });
    console.log(JSON.stringify({
      exports: Object.keys(await import("agentbridge")).filter((name) => !["default", "module.exports"].includes(name)),
      events, asked, checked: await openBoard().showRun(asked.runId),
      refused: await ask("echo", "Go", { effort: "high" }),
      all: await fanout(["echo", "echo"], "Both"),
      first: await race(["slow", "echo"], "Quick"),
    }));`,
  );
  expect(seen).toMatchObject({
    exports: ["ask", "fanout", "openBoard", "race", "run"],
    events: ["start", "text", "result"],
    asked: { ok: true, data: [1] },
    checked: seen.asked,
    refused: { ok: false, runId: null, error: { code: "BAD_OPTION" } },
    all: [{ text: "Both" }, { text: "Both" }],
    first: { agent: "echo", text: "Quick" },
  });
  expect(box.read("activity.jsonl")).not.toContain('"args"');
});

test("a wrong or unknown option is refused by name", async ({ box }) => {
  const results = await program(
    box,
    `const wrong = [{ timeout: 1 }, { fallback: "codex" }, null].map((options) => ask("claude", "Go", options));
    console.log(JSON.stringify([...(await Promise.all(wrong)), ...(await fanout("a,b", "Go"))]));`,
  );
  expect(results.map(({ error }) => `${error.code}: ${error.message}`)).toEqual([
    "BAD_OPTION: options has no timeout.",
    "BAD_OPTION: options.fallback must be of the type array.",
    "BAD_OPTION: options must be of the type object.",
    "BAD_OPTION: agents must be of the type array.",
  ]);
});

test("an abort, or leaving the loop, cancels the run", async ({ box, team }) => {
  team.agent("slow", [[{ say: "Begun" }, never]], READER);
  const seen = await program(
    box,
    `const stop = new AbortController();
    let last;
    for await (last of run("slow", "Go", { signal: stop.signal })) if (last.type === "text") stop.abort();
    let runId;
    for await (const event of run("slow", "Go")) if (event.type === "start") runId = event.runId; else break;
    const early = await ask("slow", "Go", { signal: stop.signal });
    console.log(JSON.stringify([last, await openBoard().showRun(runId), early]));`,
  );
  expect(seen.map(({ status, error }) => `${status} ${error.code}`)).toEqual([
    "canceled ABORTED",
    "canceled ABORTED",
    "refused ABORTED",
  ]);
  await team.settled();
});

test("the library's own MCP servers reach the host, and are not stored", async ({ box, team }) => {
  team.host("claude", [[answers("Yes")]]);
  const mcpServers = { docs: { command: "docs-server" } };
  expect(await program(box, `console.log((await ask("claude", "Go", ${JSON.stringify({ mcpServers })})).ok)`)).toBe(
    true,
  );
  expect(team.launches[0].args).toContain("mcp__docs");
  expect(box.read("activity.jsonl")).not.toContain("docs-server");
});

test("a board carries a task from send to result", async ({ box }) => {
  const seen = await program(
    box,
    `const [lead, worker] = ["claude", "codex"].map((as) => openBoard({ as }));
    const { id } = await lead.send({ to: "codex", subject: "Fix it", wake: false });
    const inbox = await worker.inbox();
    await worker.update(id, "claim");
    const waited = lead.wait(id);
    await worker.update(id, "done", { body: "Fixed" });
    const wrong = await Promise.all([worker.update(id, "claim"), lead.update(id, "eat")].map((call) => call.catch(({ code }) => code)));
    console.log(JSON.stringify({ inbox, result: (await waited).result, wrong }));`,
  );
  expect(seen).toMatchObject({ inbox: [{ subject: "Fix it" }], result: "Fixed", wrong: ["CONFLICT", "BAD_INPUT"] });
});

test("its types accept right use and reject wrong use", ({ box }) => {
  link(box);
  const code = `${IMPORT}
    const result = await ask<{ n: number }>("codex", "Go", { permissions: "edit", signal: AbortSignal.timeout(1) });
    export const n: number | undefined = result.data?.n;
    for await (const event of run("codex", "Go")) if (event.type === "result") event.runId?.length;
    (await fanout(["a"], "Go")).concat(await race(["a"], "Go"), await openBoard().showRun("run-1"));
    // @ts-expect-error
    await ask("codex", "Go", { permissions: "root" });`;
  box.write("shop/use.mts", code);
  const tsc = [
    join(CHECKOUT, "node_modules", ".bin", "tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "use.mts",
  ];
  expect(execFileSync(process.execPath, tsc, { cwd: box.project, env: box.env, encoding: "utf8" })).toBe("");
});
