import type { Shape } from "../../../results/named.ts";
import { pathOf } from "../../data/api.ts";
import { useResource } from "../../data/resource.ts";
import { link } from "../../data/route.ts";
import { elapsed, stateOfRun, titleOfRun } from "../../parts/format.ts";
import { Section } from "../../parts/page.tsx";
import { StatusIcon } from "../../parts/status.tsx";
import { Words } from "../../parts/text.tsx";

/** More than runs may nest, so that parents written by hand cannot lead round for ever. */
const MAX_CLIMBS = 10;

interface Props {
  run: Shape<"RunTree">;
  current: string;
  climbs?: number;
}

/** The whole tree that a run is in, from its root. */
export function CallTree({ run, current, climbs = 0 }: Props) {
  if (run.parent && climbs < MAX_CLIMBS)
    return <FromParent parent={run.parent} run={run} current={current} climbs={climbs} />;
  return (
    <Section title="Call tree">
      <ul class="tree">
        <Branch run={run} current={current} />
      </ul>
    </Section>
  );
}

function FromParent({ parent, run, current, climbs }: Required<Props> & { parent: string }) {
  const { data } = useResource<Shape<"Run">>(pathOf(["runs", parent]), "time");
  return <CallTree run={data ?? run} current={current} climbs={data ? climbs + 1 : MAX_CLIMBS} />;
}

function Branch({ run, current }: Props) {
  const { runId, agent, workedMs, children } = run;
  return (
    <li>
      <a class="line" href={link("runs", runId)} aria-current={runId === current ? "page" : undefined}>
        <StatusIcon status={stateOfRun(run)} isLabelled />
        <span class="clip grow">
          <strong>
            <Words of={agent} />
          </strong>{" "}
          <Words of={titleOfRun(run)} />
        </span>
        <span class="meta">{elapsed(workedMs)}</span>
      </a>
      {children.length > 0 && (
        <ul>
          {children.map((child) => (
            <Branch key={child.runId} run={child} current={current} />
          ))}
        </ul>
      )}
    </li>
  );
}
