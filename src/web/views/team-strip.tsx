import { WORKFLOW } from "../../board/model/workflow.ts";
import type { Shape } from "../../results/named.ts";
import { link } from "../data/route.ts";
import { useAgents, useList, useMe } from "../data/scope.ts";
import { elapsed, labelOf, stateOfRun, titleOfRun } from "../parts/format.ts";
import { Pressure } from "../parts/meters.tsx";
import { Avatar } from "../parts/names.tsx";
import { Await, Section } from "../parts/page.tsx";
import { StatusIcon } from "../parts/status.tsx";
import { Words } from "../parts/text.tsx";

const MAX_SHOWN = 8;
const STATES = ["busy", "active", "idle", "away"];

/** Without the person, and those at work first. */
export function teamOf(agents: Shape<"Agent">[], me: string): Shape<"Agent">[] {
  return agents.filter(({ name }) => name !== me).sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state));
}

export function TeamStrip() {
  const me = useMe();
  const team = useAgents();
  const live = useList<Shape<"Runs">>("runs", { status: "running", limit: MAX_SHOWN }, "time");
  return (
    <div class="stack strip">
      <Section
        title="Team"
        tools={
          <a class="meta" href={link("agents")}>
            All agents
          </a>
        }
      >
        <Await on={team}>{({ agents }) => <Presence agents={teamOf(agents, me.name)} />}</Await>
      </Section>
      <Section
        title="Running now"
        tools={
          <a class="meta" href={link("runs")}>
            All runs
          </a>
        }
      >
        <Await on={live}>{({ runs }) => <LiveRuns runs={runs} />}</Await>
      </Section>
    </div>
  );
}

function Presence({ agents }: { agents: Shape<"Agent">[] }) {
  if (agents.length === 0) {
    return (
      <p class="hint">
        No agent has been seen yet. <code>agentbridge setup</code> connects yours.
      </p>
    );
  }
  return (
    <ul class="card list presence">
      {agents.slice(0, MAX_SHOWN).map(({ name, state, working: [task] }) => (
        <li key={name}>
          <Avatar name={name} state={state} />
          <strong class="clip grow">
            <Words of={name} />
          </strong>
          <span class="meta">
            {labelOf(state)} {task && <a href={link("tasks", task)}>#{task}</a>}
          </span>
        </li>
      ))}
    </ul>
  );
}

function LiveRuns({ runs }: { runs: Shape<"RunSummary">[] }) {
  if (runs.length === 0) return <p class="hint">No headless run is under way.</p>;
  return (
    <ul class="card list">
      {runs.map((run) => (
        <li key={run.runId} class="linked">
          <StatusIcon status={stateOfRun(run)} isLabelled />
          <div class="grow">
            <a class="clip cover" href={link("runs", run.runId)}>
              <Words of={titleOfRun(run)} />
            </a>
            <span class="meta clip">
              <Words of={run.agent === WORKFLOW ? "A command" : run.agent} /> · {elapsed(run.workedMs)}
              {run.context && (
                <>
                  {" "}
                  · <Pressure of={run.context} prefix="context " />
                </>
              )}
            </span>
          </div>
        </li>
      ))}
    </ul>
  );
}
