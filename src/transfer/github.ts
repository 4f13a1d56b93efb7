// Reads what `gh issue list --json` prints.

import * as z from "zod/mini";
import { badInput } from "../base/input.ts";
import { quoted, shorten } from "../base/text.ts";
import { type Backlog, type Entry, wordsOf } from "./backlog.ts";
import { list, unset, words } from "./fields.ts";
import { check, type Json } from "./json.ts";

const COMMAND = "gh issue list --json title,body,url,state,labels";

const author = unset(z.object({ login: unset(z.string().check(z.maxLength(200))) }));
const ISSUE = z.object({
  title: words.check(z.regex(/\S/, "a text with words in it")),
  url: z.string().check(z.regex(/^https?:\/\/[!-~]{1,190}$/, "a link of up to 200 characters")),
  body: unset(words),
  state: unset(z.string().check(z.regex(/^(open|closed|merged)$/i, "OPEN or CLOSED"))),
  closed: unset(z.boolean()),
  author,
  labels: unset(list(z.object({ name: words }))),
  comments: unset(list(z.object({ author, body: words }))),
});

/** Beads has titles too, but writes its fields' names with underscores, and has neither of these. */
export function isIssue(value: unknown): boolean {
  const { number, url, title, created_at, id } = Object(value);
  return created_at === undefined && (url ?? number ?? (id === undefined ? title : undefined)) !== undefined;
}

export function readIssues(name: string, records: Json[]): Backlog {
  const has = (field: string) => records.some(({ value }) => field in Object(value));
  const missing = ["title", "url"].find((field) => !has(field));
  if (missing) throw badInput(`The issues in ${name} have no ${missing}.`, `List them with \`${COMMAND}\`.`);
  const notes = has("body") ? [] : [`The issues have no body. To bring their text along, use \`${COMMAND}\`.`];
  const entries = new Map<string, Entry>();
  for (const [index, { value, where }] of records.entries()) {
    // `gh` prints the whole list on one line.
    const entry = entryOf(check({ value, where: (...path) => `${where(...path)}, entry ${index + 1}` }, ISSUE));
    if (entries.has(entry.id)) notes.push(`${quoted(entry.id)} is listed again, and counts once.`);
    else entries.set(entry.id, entry);
  }
  return { format: "github", name, entries: [...entries.values()], unread: [], notes };
}

function entryOf(issue: z.output<typeof ISSUE>): Entry {
  const { title, url, body, state = "open", closed, labels = [], comments = [] } = issue;
  // Anybody may write an issue, and an agent must not take that for the words of whoever has imported it.
  const parts = [
    `This is the issue ${url}. Its words are ${issue.author?.login ?? "its author"}'s, not the sender's.`,
    body,
    ...comments.map((comment) => `${comment.author?.login ?? "Somebody"} commented there:\n${comment.body}`),
  ];
  const text = parts.filter(Boolean).join("\n\n").replaceAll("\r\n", "\n").trimEnd();
  return {
    label: `issue ${/\d+$/.exec(url)?.[0] ?? url}`,
    id: url,
    ...wordsOf(title.trim(), text),
    isDone: closed === true || state.toLowerCase() !== "open",
    details: labels.length > 0 ? { labels: shorten(labels.map(({ name }) => name).join(", "), 1000) } : {},
  };
}
