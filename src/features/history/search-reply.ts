import { suggest } from "../../base/suggestion.ts";
import { oneLine, quoted, shorten, startOf } from "../../base/text.ts";
import type { Board } from "../../board/model/board.ts";
import { isPost } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import { projectOption } from "../../board/model/view.ts";
import { type Finding, lastChanged } from "../../board/tasks/search.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { age, place, quiet, statusWord } from "../../replies/cells.ts";
import type { Reply, Table } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { type SearchRequest, search } from "./search.ts";

const TITLE_CHARACTERS = 160;
const TITLE_IN_A_LINE = 80;
const TITLE_FIELDS: ReadonlySet<string> = new Set(["subject", "directive", "summary", "what"]);

export async function searchReply(
  context: Context,
  request: SearchRequest & { limit?: number },
): Promise<Reply<Shape<"Hits">>> {
  const findings = await search(context, request);
  const view = callerViewOf(context);
  const shown = findings.slice(0, request.limit);
  const project = request.all ? (context.chosenProject ?? null) : view.project;
  const total = findings.length;
  const first = shown[0]?.item;
  const heading = `${total || "No"} match${total === 1 ? "" : "es"}${place(project)}`;
  const hits = shown.map((finding) => hitOf(finding, view.board));
  const wider = project !== null && !context.chosenProject ? "Other projects are searched only with --all." : undefined;
  return {
    // Built only when printed: JSON may have 100,000 hits.
    get parts() {
      return first ? [`${heading}, newest first:`, hitTable(hits, project === null)] : [`${heading}.`];
    },
    more:
      total > shown.length ? `${total - shown.length} more: raise --limit, or add a word.` : first ? undefined : wider,
    next: first ? suggest("show", first.id, projectOption(first, view)) : suggest("board", [], { all: true }),
    json: () => ({ hits, total }),
  };
}

/** A hit as programs see it. These names are a public interface. */
function hitOf({ item, field, snippet }: Finding, board: Board) {
  return {
    id: item.id,
    kind: isPost(item) ? item.kind : "task",
    status: isPost(item) ? (closingOf(item, board)?.how ?? null) : statusWord(item),
    title: shorten(isPost(item) ? startOf(item.body) : item.subject, TITLE_CHARACTERS),
    from: item.from,
    to: item.to ?? null,
    project: item.project ?? null,
    updatedAt: lastChanged(item),
    field,
    snippet,
  };
}

type Hit = ReturnType<typeof hitOf>;

function hitTable(hits: Hit[], withProject: boolean): Table {
  const hasProjects = withProject && hits.some(({ project }) => project !== null);
  const optional = (cell: string) => (hasProjects ? [cell] : []);
  const kindOf = ({ kind, status }: Hit) => (status ? `${kind}, ${inWords(status)}` : kind);
  const isInTitle = ({ kind, field }: Hit) => TITLE_FIELDS.has(field) || (kind !== "task" && field === "body");
  return {
    header: ["ID", "KIND", "FROM", ...optional("PROJECT"), "AGE", "MATCH"],
    rows: hits.map((hit) => [
      hit.id,
      kindOf(hit),
      hit.from,
      ...optional(hit.project ?? ""),
      quiet(age(hit.updatedAt)),
      `${isInTitle(hit) ? "" : `${hit.field}: `}${oneLine(hit.snippet)}`,
    ]),
    plain: hits.map((hit) => {
      const route = `${hit.from}${hit.to ? ` → ${hit.to}` : ""}${hasProjects ? place(hit.project) : ""}`;
      const title = isInTitle(hit) ? "" : `${quoted(hit.title, TITLE_IN_A_LINE)}, ${hit.field}: `;
      return `${oneLine(`${hit.id} ${kindOf(hit)}, ${route}`)}, ${age(hit.updatedAt)} ago: ${title}${quoted(hit.snippet)}`;
    }),
  };
}
