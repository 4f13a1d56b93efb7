// Small boards in the shapes that other programs write.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const at = (minute) => `2026-03-01T10:${String(minute).padStart(2, "0")}:00Z`;
export const iso = (minute) => at(minute).replace("Z", ".000Z");
export const pretty = (value) => JSON.stringify(value, null, 2);
export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export function issue(id, fields = {}) {
  return { id, title: `Issue ${id}`, status: "open", priority: 2, created_at: at(0), updated_at: at(1), ...fields };
}

export function blockedBy(...ids) {
  return { dependencies: ids.map((id) => ({ depends_on_id: id, type: "blocks" })) };
}

export function v1Task(id, fields = {}) {
  const times = { created: at(0), updated: at(9) };
  return {
    id,
    subject: `Task ${id}`,
    body: "",
    from: "claude",
    to: "codex",
    status: "pending",
    skill: "",
    files: [],
    ...times,
    ...fields,
  };
}

/** The journal's text, or undefined if nothing has ever been stored. */
export function journalOf(box) {
  const path = join(box.data, "activity.jsonl");
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

/** The whole board, as its export has it. */
export async function contentsOf(box, options) {
  const { exportedAt, ...contents } = await box.json("export -", options);
  return contents;
}
