import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { at, contentsOf, iso, journalOf, jsonLines, pretty, v1Task } from "./samples.js";

const spoken = ({ thread }) => thread.map(({ kind, by, body }) => `${by} ${kind} ${body}`.trim());

function v1Folder(box) {
  const write = (path, value) => box.write(join("old", path), typeof value === "string" ? value : pretty(value));
  write("agents/codex/agent.json", { name: "Codex", skills: ["API"], strengths: "api", wake_argv: ["rouse", "-q"] });
  write("projects/default/board.json", { version: 1, tasks: [v1Task("aaa", { subject: "", status: "accepted" })] });
  write("projects/site/project.json", { id: "site", workspace: box.folder("site"), goal: "Ship it" });
  const replies = { question: "Which?", answer: "This.", review_verdict: "changes", review_comment: "Again." };
  write("projects/site/board.json", {
    version: 1,
    coordinator: "codex",
    tasks: [
      v1Task("bbb", { created: at(1), status: "review_requested", files: ["a.ts", " b.ts"], ...replies }),
      v1Task("ccc", { created: at(2), status: "input_required", question: "Second?", answer: "To the first." }),
      v1Task("ddd", { created: at(3), status: "review_approved", review_verdict: "approve" }),
    ],
  });
  write("projects/site/archive.json", [
    v1Task("123456789012", { created: at(4), status: "completed", result: "Done ✅" }),
    v1Task("ddd"),
  ]);
  write("projects/site/reviews/r1.json", { task_id: "bbb", requested_by: "codex", requested_at: at(8), verdict: null });
  write("projects/site/reviews/r2.json", { task_id: "bbb", requested_by: "codex", requested_at: at(5), verdict: null });
  write("projects/site/CONTEXT.md", `\r\n[${at(2)}] claude: Commas.\r\nAlways.\r\n\r\n[${at(3)}] codex: Tabs.\r\n`);
  write(
    "projects/site/activity.jsonl",
    jsonLines([
      { agent: "codex", action: "done", ts: at(3) },
      { agent: "codex", action: "log", what: "a\u2028b", ts: at(4) },
    ]),
  );
  return join(box.root, "old");
}

test("a version 1 folder keeps its tasks, threads, projects, team and notes", async ({ box }) => {
  const outside = { cwd: box.home };
  const report = await box.json(["migrate", v1Folder(box)], outside);
  expect(report).toMatchObject({ format: "agent-bridge-v1", tasks: 5, archived: 1, posts: 4, projects: 1 });
  expect(report.notes).toContainEqual(expect.stringContaining("wake command of codex is not adopted"));
  expect(journalOf(box)).not.toContain("rouse");

  const { tasks, posts, agents, projects, coordinators } = await contentsOf(box, outside);
  expect(tasks).toMatchObject([
    {
      subject: "(no subject)",
      status: "working",
      project: null,
      origin: { id: "aaa", details: { status: "accepted" } },
    },
    { status: "review_requested", project: "site", files: ["a.ts", "b.ts"], createdAt: iso(1), updatedAt: iso(9) },
    { status: "input_required" },
    { status: "completed" },
    { result: "Done ✅", archived: true },
  ]);
  expect(spoken(tasks[1])).toEqual([
    "codex question Which?",
    "claude answer This.",
    "codex review",
    "claude changes Again.",
    "codex review",
  ]);
  expect(tasks[1].thread.map((entry) => entry.at)).toEqual([5, 5, 5, 8, 8].map(iso));
  expect(spoken(tasks[2])).toEqual(["claude answer To the first.", "codex question Second?"]);
  expect(posts.map(({ kind, body }) => `${kind} ${body}`)).toEqual([
    "convention Commas.\nAlways.",
    "convention Tabs.",
    "log a\u2028b",
    "convention The project's goal: Ship it",
  ]);
  expect(agents).toContainEqual({ name: "codex", skills: ["api"], strengths: "api" });
  expect(projects).toEqual([{ name: "site", root: join(box.root, "site") }]);
  expect(coordinators).toEqual([{ project: "site", name: "codex" }]);

  const journal = journalOf(box);
  expect((await box.json(["import", join(box.root, "old")], outside)).skipped).toEqual({ tasks: 5, posts: 4 });
  expect(journalOf(box)).toBe(journal);
});

test("work goes on under the old ids", async ({ box }) => {
  await box.json(["import", v1Folder(box)]);
  const site = { cwd: join(box.root, "site") };
  expect((await box.json("show 123456789012", site)).id).toBe("5");
  expect((await box.json("answer ccc --as claude --body Yes --no-wake", site)).status).toBe("working");
  expect((await box.json("done aaa --as codex --result Fine --no-wake", site)).status).toBe("completed");
  expect(await box.run("show zzz", site)).toMatchObject({ code: 3 });
});

test("a lone board.json names a project without a folder, which can be given one", async ({ box }) => {
  const file = box.write("board.json", pretty({ version: 1, tasks: [v1Task("aaa", { project: "site" })] }));
  expect((await box.run(["import", file])).stdout).toContain("agentbridge project init site");
  const site = { cwd: box.folder("elsewhere") };
  expect((await box.json("project init site", site)).open).toBe(1);
  expect((await box.json("claim --as codex", site)).origin.id).toBe("aaa");
});

test("a project whose folder is gone joins the project of its name", async ({ box }) => {
  box.write("shop-data/project.json", pretty({ id: "shop", workspace: join(box.root, "gone") }));
  box.write("shop-data/board.json", pretty({ tasks: [v1Task("aaa")] }));
  await box.json(["import", join(box.root, "shop-data")]);
  expect(await contentsOf(box)).toMatchObject({
    projects: [{ name: "shop", root: box.project }],
    tasks: [{ project: "shop" }],
  });
});

test("a version 2 export keeps its events as threads, and its dependencies", async ({ box }) => {
  const task = (id, state) => ({
    id,
    state,
    project_id: "shop",
    sender: "claude",
    assignee: "codex",
    subject: id,
    body: "",
    priority: 0,
    created_at: at(0),
    updated_at: at(9),
  });
  const events = [
    ["zz", "created", "claude", "The body"],
    ["zz", "claim", "codex", ""],
    ["zz", "request_review", "codex", "Look"],
    ["zz", "approve", "claude", "Good"],
    ["aa", "created", "claude", ""],
  ];
  const input = pretty({
    agents: [{ name: "codex", capabilities_json: '["api"]', launch_argv_json: '["rouse"]' }],
    format: "agent-bridge-v2-export",
    metadata: [
      { key: "coordinator:shop", value: "codex", updated_at: "2026-03-01 10:02:00" },
      {
        key: "log:1",
        value: '{"agent": "codex", "project_id": "shop", "what": "Hi"}',
        updated_at: "2026-03-01 10:03:00",
      },
    ],
    projects: [
      { id: "default", path: "default" },
      { id: "shop", path: box.project },
    ],
    task_artifacts: [{ task_id: "zz", path: "a.ts" }],
    task_dependencies: [{ task_id: "aa", depends_on_task_id: "zz" }],
    task_events: events.map(([task_id, kind, actor, body], id) => ({
      id,
      task_id,
      kind: `task.${kind}`,
      actor,
      created_at: at(id),
      payload_json: JSON.stringify({ body }),
    })),
    tasks: [task("aa", "pending"), task("zz", "completed")],
  });
  expect(await box.json("import -", { input, env: { TZ: "Asia/Tokyo" } })).toMatchObject({ tasks: 2, held: 0 });
  expect(journalOf(box)).not.toContain("rouse");

  const { tasks, posts, coordinators } = await contentsOf(box);
  expect(tasks).toMatchObject([
    { result: "Look", changedFiles: ["a.ts"], thread: [{ at: iso(2) }, { at: iso(3) }] },
    { after: ["1"], project: "shop" },
  ]);
  expect(spoken(tasks[0])).toEqual(["codex review Look", "claude approve Good"]);
  expect(posts).toMatchObject([{ kind: "log", body: "Hi", createdAt: iso(3) }]);
  expect(coordinators).toEqual([{ project: "shop", name: "codex" }]);
});
