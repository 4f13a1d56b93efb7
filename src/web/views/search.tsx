import { SearchX } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { link } from "../data/route.ts";
import { useList } from "../data/scope.ts";
import { labelOf } from "../parts/format.ts";
import { ProjectTag, Who } from "../parts/names.tsx";
import { Await, Empty, More, Section } from "../parts/page.tsx";
import { Badge, Status } from "../parts/status.tsx";
import { Age, Words } from "../parts/text.tsx";

const STEP = 30;
/** A search reads the whole history, so it waits for a pause in the typing. */
const PAUSE = 150;

export function SearchResults({ query }: { query: string }) {
  const [q, setQ] = useState(query);
  const [limit, setLimit] = useState(STEP);
  useEffect(() => {
    const timer = setTimeout(setQ, PAUSE, query);
    return () => clearTimeout(timer);
  }, [query]);
  return (
    <Await on={useList<Shape<"Hits">>("search", { q, limit })}>
      {({ hits, total }) =>
        total === 0 ? (
          <Empty icon={SearchX} title="Nothing matches">
            The search covers tasks with their threads, guidance, checkpoints and messages, archived ones too. It also
            takes a name, or an id such as #12.
          </Empty>
        ) : (
          <Section title="Matches" total={total}>
            <ul class="card list">
              {hits.map((hit) => (
                <Hit key={`${hit.kind} ${hit.id}`} hit={hit} />
              ))}
            </ul>
            <More when={total > hits.length} onClick={() => setLimit(limit + STEP)} />
          </Section>
        )
      }
    </Await>
  );
}

function Hit({ hit }: { hit: Shape<"Hit"> }) {
  const { id, kind, status, title, field, snippet, from, to, project, updatedAt } = hit;
  const href = link(kind === "task" ? "tasks" : "posts", id);
  return (
    <li class="linked">
      <div class="grow lines">
        <a class="cover" href={href}>
          <Words of={title} />
        </a>
        {snippet !== title && !["id", "from", "to"].includes(field) && (
          <p class="hint">
            <Words of={snippet} />
          </p>
        )}
        <div class="row meta">
          {kind === "task" && status ? <Status of={status} /> : <Badge>{labelOf(kind)}</Badge>}
          <span>#{id}</span>
          <Who name={from} />
          {to && (
            <>
              to <Who name={to} />
            </>
          )}
          <ProjectTag name={project} />
          <Age at={updatedAt} />
        </div>
      </div>
    </li>
  );
}
