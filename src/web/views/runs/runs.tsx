import { SquareTerminal } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Shape } from "../../../results/named.ts";
import { link, useFilter } from "../../data/route.ts";
import { useList } from "../../data/scope.ts";
import { Options, useRecipients } from "../../parts/fields.tsx";
import { Opener } from "../../parts/form.tsx";
import { compact, costOf, elapsed, labelOf, stateOfRun, titleOfRun, tokensOf } from "../../parts/format.ts";
import { Pressure } from "../../parts/meters.tsx";
import { ProjectTag, Who } from "../../parts/names.tsx";
import { Await, Empty, More, Page } from "../../parts/page.tsx";
import { Badge, StatusIcon } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";
import { RunForm } from "./run-forms.tsx";

const STEP = 50;
const STATUSES: Shape<"RunSummary">["status"][] = ["queued", "running", "completed", "failed", "canceled", "lost"];

export function RunsView() {
  const [limit, setLimit] = useState(STEP);
  const [agent, status] = [useFilter("agent"), useFilter("status")];
  const loaded = useList<Shape<"Runs">>("runs", { agent: agent.value, status: status.value, limit }, "time");
  const tools = (
    <>
      <select aria-label="Show agent" value={agent.value} onInput={agent.onInput}>
        <option value="">Any agent</option>
        <Options of={useRecipients()} />
      </select>
      <select aria-label="Show status" value={status.value} onInput={status.onInput}>
        <option value="">Any status</option>
        <Options of={STATUSES.map((status) => [status, labelOf(status)])} />
      </select>
      <Opener label="New run" isPrimary>
        {(close) => <RunForm onClose={close} />}
      </Opener>
    </>
  );
  return (
    <Page title="Runs" tools={tools}>
      <Await on={loaded}>
        {({ runs, more }) =>
          runs.length === 0 ? (
            <Empty
              icon={SquareTerminal}
              title={agent.value || status.value ? "No run matches" : "No runs yet"}
              command='agentbridge ask codex "What does src/cart.ts do?"'
            >
              A run is an agent at work without a window, woken for a task or asked directly:
            </Empty>
          ) : (
            <Table runs={runs} more={more} onMore={() => setLimit(limit + STEP)} />
          )
        }
      </Await>
    </Page>
  );
}

function Table({ runs, more, onMore }: { runs: Shape<"RunSummary">[]; more: boolean; onMore(): void }) {
  return (
    <div class="lines">
      <div class="card">
        <table class="runs">
          <thead>
            <tr>
              <th>Run</th>
              <th class="name">Agent</th>
              <th class="figure optional">Took</th>
              <th class="figure optional">Tokens</th>
              <th class="figure optional">Context</th>
              <th class="figure cost optional">Cost</th>
              <th class="figure optional">Asked</th>
            </tr>
          </thead>
          <tbody>
            {runs.map((run) => (
              <Row key={run.runId} run={run} />
            ))}
          </tbody>
        </table>
      </div>
      <More when={more} onClick={onMore} />
    </div>
  );
}

function Row({ run }: { run: Shape<"RunSummary"> }) {
  const { runId, project, fallback, takenOverFrom, agent, workedMs, usage, context, createdAt } = run;
  return (
    <tr class="linked">
      <td>
        <div class="line">
          <StatusIcon status={stateOfRun(run)} isLabelled />
          <a class="cover clip" href={link("runs", runId)}>
            <Words of={titleOfRun(run)} />
          </a>
          <span class="line meta optional">
            <ProjectTag name={project} />
            {(fallback || takenOverFrom) && <Badge tone="amber">Fallback</Badge>}
          </span>
        </div>
        <div class="meta when">
          <Age at={createdAt} />
        </div>
      </td>
      <td>
        <Who name={agent} />
      </td>
      <td class="figure optional">{elapsed(workedMs)}</td>
      <td class="figure optional">{compact(tokensOf(usage))}</td>
      <td class="figure optional">
        <Pressure of={context} />
      </td>
      <td class="figure optional">{costOf(usage)}</td>
      <td class="figure optional">
        <Age at={createdAt} />
      </td>
    </tr>
  );
}
