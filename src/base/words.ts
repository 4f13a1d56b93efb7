/** The fields in which people, agents and programs say something. No rule of the board turns on their letters. */
const WORDS = new Set([
  ...["subject", "body", "start", "result", "answer", "summary", "reason", "detail", "message", "tail", "canceled"],
  ...["findings", "next", "blocker", "questions", "question", "approvals", "answers", "tags", "flag", "text"],
  ...["denied"],
  ...["systemPrompt", "schema", "strengths", "skills", "skill", "unknown", "key", "files", "changedFiles", "globs"],
]);

/** Whether a stored string may be overwritten. `fields` are those that it lies in, from the outside inwards. */
export function holdsWords(fields: string[], value: string): boolean {
  const [outer, field = ""] = ["", ...fields].slice(-2);
  // An archived record is filed under its id, or under a list with the sender's own key in it.
  if (outer === "rescued") return field === "key" && value.startsWith("[");
  return WORDS.has(field) || outer === "details";
}
