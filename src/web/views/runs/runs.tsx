import { SquareTerminal } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Shape } from "../../../results/named.ts";
import { pathOf, post } from "../../data/api.ts";
import { useDraft } from "../../data/drafts.ts";
import { go, link } from "../../data/route.ts";
import { useHomeProject, useList } from "../../data/scope.ts";
import {
  Choice,
  Options,
  PermissionsField,
  ProjectField,
  TextField,
  useInstalled,
  useRecipients,
} from "../../parts/fields.tsx";
import { FormDialog, Opener } from "../../parts/form.tsx";
import { compact, costOf, elapsed, labelOf, tokensOf, wokenFor } from "../../parts/format.ts";
import { Pressure } from "../../parts/meters.tsx";
import { ProjectTag, Who } from "../../parts/names.tsx";
import { Await, Empty, More, Page } from "../../parts/page.tsx";
import { Badge, StatusIcon } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";

const STEP = 50;
const STATUSES: Shape<"RunSummary">["status"][] = ["queued", "running", "completed", "failed", "canceled", "lost"];

export function RunsView() {
  const [limit, setLimit] = useState(STEP);
  const { values: filter, bind } = useDraft("run filter", { agent: "", status: "" });
  const loaded = useList<Shape<"Runs">>("runs", { ...filter, limit }, "time");
  const tools = (
    <>
      <select aria-label="Show agent" {...bind("agent")}>
        <option value="">Any agent</option>
        <Options of={useRecipients()} />
      </select>
      <select aria-label="Show status" {...bind("status")}>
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
              title={filter.agent || filter.status ? "No run matches" : "No runs yet"}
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
              <th class="figure optional">Cost</th>
              <th class="figure optional">Started</th>
            </tr>
          </thead>
          <tbody>
            {runs.map(
              ({
                runId,
                taskIds,
                status,
                suspended,
                subject,
                project,
                fallback,
                agent,
                durationMs,
                usage,
                context,
                createdAt,
              }) => (
                <tr key={runId} class="linked">
                  <td>
                    <div class="line">
                      <StatusIcon status={suspended ? "suspended" : status} isLabelled />
                      <a class="cover clip" href={link("runs", runId)}>
                        <Words of={subject ?? wokenFor(taskIds)} />
                      </a>
                      <span class="line meta optional">
                        <ProjectTag name={project} />
                        {fallback && <Badge tone="amber">Fallback</Badge>}
                      </span>
                    </div>
                  </td>
                  <td>
                    <Who name={agent} />
                  </td>
                  <td class="figure optional">{elapsed(durationMs)}</td>
                  <td class="figure optional">{compact(tokensOf(usage))}</td>
                  <td class="figure optional">
                    <Pressure of={context} />
                  </td>
                  <td class="figure optional">{costOf(usage)}</td>
                  <td class="figure optional">
                    <Age at={createdAt} />
                  </td>
                </tr>
              ),
            )}
          </tbody>
        </table>
      </div>
      <More when={more} onClick={onMore} />
    </div>
  );
}

function RunForm({ onClose }: { onClose(): void }) {
  const installed = useInstalled();
  const { values, bind, clear } = useDraft("new run", {
    prompt: "",
    model: "",
    permissions: "read-only",
    agent: installed?.[0] ?? "",
    project: useHomeProject(),
  });

  async function submit(): Promise<string> {
    const { project, model, ...rest } = values;
    const run = await post<Shape<"Run">>(pathOf("runs", { project }), { ...rest, model: model.trim() || undefined });
    clear();
    go("runs", run.runId);
    return `${run.agent} is asked.`;
  }

  const hint = installed?.length === 0 ? "The server finds none. See `agentbridge doctor`." : undefined;
  return (
    <FormDialog title="New run" verb="Start run" submit={submit} onClose={onClose}>
      <TextField label="Prompt" required rows={5} {...bind("prompt")} />
      <div class="columns">
        <Choice
          label="Agent"
          required
          hint={hint}
          options={installed?.map((name) => [name, name]) ?? []}
          {...bind("agent")}
        />
        <ProjectField {...bind("project")} />
        <PermissionsField {...bind("permissions")} />
        <TextField label="Model" placeholder="The agent's own" {...bind("model")} />
      </div>
    </FormDialog>
  );
}
