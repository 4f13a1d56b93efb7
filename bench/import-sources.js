// Large boards as each program that import reads would write them, with texts of the lengths that real ones have.
import { closeSync, openSync, writeSync } from "node:fs";

const WORDS =
  "Retry a failed upload three times, with a growing pause — and keep the last error for the log.\n- `upload()` throws on a 503\n- Add a test. ";
const NAMES = ["claude", "codex", "gemini", "reviewer"];
const START = Date.UTC(2026, 0, 1);

const text = (n, characters) => `${n}: ${WORDS.repeat(Math.ceil(characters / WORDS.length)).slice(0, characters)}`;
const oldId = (n) => (Math.imul(n, 0x9e3779b1) >>> 0).toString(16).padStart(12, "0");

/** Half are finished. A fifth wait for another, near or far, earlier or later. Half have a body too long for board.json. */
function sample(n, total) {
  const other = n % 10 === 0 ? ((n * 7919) % total) + 1 : n - 3;
  return {
    id: oldId(n),
    subject: `Add a retry to upload client ${n}`,
    body: text(n, 100 + ((n * 37) % 900)),
    from: NAMES[n % 3],
    to: NAMES[(n >> 2) % 4],
    state: ["done", "open", "done", "open", "done", "working"][(n + (n >> 3)) % 6],
    at: new Date(START + n * 60_000).toISOString(),
    comment: n % 4 === 0 ? text(n, 200) : undefined,
    result: text(n, 90),
    after: n % 5 === 0 ? [oldId(other)] : [],
  };
}

const STATES = { done: "completed", open: "pending", working: "working" };
const indented = (row) => JSON.stringify(row, null, 2);

function* listed(total, rowsOf) {
  let separator = "[\n";
  for (let n = 0; n < total; n++) {
    for (const row of rowsOf(sample(n, total), n)) {
      yield separator + indented(row);
      separator = ",\n";
    }
  }
  yield "\n]";
}

export const SOURCES = {
  *beads(total) {
    for (let n = 0; n < total; n++) {
      const { id, subject, body, from, to, state, at, comment, result, after } = sample(n, total);
      const issue = {
        ...{ id, title: subject, description: body, priority: n % 4, issue_type: "task", labels: ["cli", "upload"] },
        ...{ created_by: from, assignee: to, created_at: at, updated_at: at },
        status: { done: "closed", open: "open", working: "in_progress" }[state],
        ...(state === "done" && { closed_at: at, close_reason: result }),
        comments: comment && [{ author: to, text: comment, created_at: at }],
        dependencies: after.map((other) => ({ issue_id: id, depends_on_id: other, type: "blocks" })),
      };
      yield `${JSON.stringify(issue)}\n`;
    }
  },

  *"agent-bridge 1"(total) {
    yield '{"version": 1, "tasks": ';
    yield* listed(total, ({ id, subject, body, from, to, state, at, comment, result }) => [
      {
        ...{ id, subject, body, from, to, status: STATES[state], created: at, updated: at, project: "shop" },
        ...{ files: ["src/upload.ts"], question: comment, result: state === "done" ? result : undefined },
      },
    ]);
    yield "}";
  },

  *"agent-bridge 2"(total) {
    yield '{"format": "agent-bridge-v2-export", "task_dependencies": ';
    yield* listed(total, ({ id, after }) => after.map((other) => ({ task_id: id, depends_on_task_id: other })));
    yield ', "task_events": ';
    yield* listed(total, ({ id, body, to, state, at, comment, result }, n) =>
      Object.entries({ created: body, claim: "", question: comment, done: state === "done" ? result : undefined })
        .filter(([, words]) => words !== undefined)
        .map(([kind, words], step) => ({
          ...{ id: 4 * n + step, task_id: id, kind: `task.${kind}`, actor: to, created_at: at },
          payload_json: JSON.stringify({ body: words }),
        })),
    );
    yield ', "tasks": ';
    yield* listed(total, ({ id, subject, body, from, to, state, at }) => [
      { id, subject, body, sender: from, assignee: to, state: STATES[state], project_id: "shop", created_at: at },
    ]);
    yield "}";
  },
};

export function writeSource(name, total, path) {
  const fd = openSync(path, "w");
  for (const part of SOURCES[name](total)) writeSync(fd, part);
  closeSync(fd);
}
