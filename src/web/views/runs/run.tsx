import { Download, Square } from "lucide-preact";
import { SECOND } from "../../../base/time.ts";
import { WORKFLOW } from "../../../board/model/workflow.ts";
import type { Shape } from "../../../results/named.ts";
import { useAction } from "../../data/action.ts";
import { pathOf, post } from "../../data/api.ts";
import { download } from "../../data/download.ts";
import { useResource } from "../../data/resource.ts";
import { Files } from "../../parts/files.tsx";
import { Deed } from "../../parts/form.tsx";
import { compact, costOf, elapsed, knownCost, labelOf, stateOfRun, titleOfRun, tokensOf } from "../../parts/format.ts";
import { Pressure } from "../../parts/meters.tsx";
import { Reference, Who } from "../../parts/names.tsx";
import { Await, Facts, Page, Problem, Section } from "../../parts/page.tsx";
import { Status } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";
import { CallTree } from "./call-tree.tsx";
import { Ending } from "./run-ending.tsx";
import { FollowUp } from "./run-forms.tsx";
import { Output } from "./run-output.tsx";

type Run = Shape<"Run">;

export function RunView({ id }: { id: string }) {
  const loaded = useResource<Run>(pathOf(["runs", id]), "time");
  const touched = useResource<{ files: string[] }>(pathOf(["runs", id, "files"]), "time");
  const isLive = loaded.data?.status === "running" || loaded.data?.status === "queued";

  async function cancel(): Promise<string> {
    const { status } = await post<Run>(pathOf(["runs", id, "cancel"]));
    return `${id} is ${status}.`;
  }

  return (
    <Page title={id} under="runs" tools={isLive && <Deed label="Cancel run" icon={Square} work={cancel} />}>
      <Await on={loaded}>
        {(run) => (
          <div class="split">
            <div class="stack">
              <h2 class="title">
                <Words of={titleOfRun(run)} />
              </h2>
              <Ending run={run} />
              <Output run={run} isLive={isLive} />
              {!isLive && run.sessionId && <FollowUp run={run} />}
            </div>
            <div class="stack">
              <Details run={run} />
              {(run.parent || run.children.length > 0) && <CallTree run={run} current={run.runId} />}
              <Files title="Files touched" files={touched.data?.files.map((path) => ({ path })) ?? []} />
              <Artifacts run={run} />
            </div>
          </div>
        )}
      </Await>
    </Page>
  );
}

function Details({ run }: { run: Run }) {
  const { model, from, project, taskIds, usage, totalUsage, worktree, children, context, workedMs, durationMs } = run;
  const waitedMs = run.status === "lost" ? 0 : durationMs - (workedMs ?? 0);
  const hasUsedModel = run.agent !== WORKFLOW && (run.attempts > 0 || run.status === "lost");
  return (
    <Section title="Details">
      <Facts
        of={{
          Status: <Status of={stateOfRun(run)} />,
          Agent: <Who name={run.agent} />,
          Model: model && <Words of={model} />,
          "Asked by": from && <Who name={from} />,
          For: taskIds.length > 0 && taskIds.map((id) => <Reference key={id} to="task" id={id} />),
          Project: project && <Words of={project} />,
          Folder: <Words of={run.cwd} />,
          Permissions: labelOf(run.permissions),
          Asked: <Age at={run.createdAt} />,
          Waited: waitedMs >= SECOND && elapsed(waitedMs),
          Took: workedMs !== null && elapsed(workedMs),
          Tokens: tokensOf(usage) !== null && `${compact(usage.inputTokens)} in, ${compact(usage.outputTokens)} out`,
          Context: context && (
            <>
              <Pressure of={context} />{" "}
              {context.window && (
                <span class="meta">{`${compact(context.tokens)} of ${compact(context.window)} tokens`}</span>
              )}
            </>
          ),
          Cost: knownCost(usage) === null ? hasUsedModel && "Not reported" : costOf(usage),
          "With its calls":
            children.length > 0 &&
            tokensOf(totalUsage) !== null &&
            `${compact(tokensOf(totalUsage))} tokens, ${costOf(totalUsage)}`,
          Worktree: worktree && worktree.path !== run.cwd && <Words of={worktree.path} />,
        }}
      />
    </Section>
  );
}

function Artifacts({ run: { runId, artifacts } }: { run: Run }) {
  const { run, refusal } = useAction();
  if (artifacts.length === 0) return null;

  const save = (name: string) => download(pathOf(["runs", runId, "artifacts", name]), name);

  return (
    <Section title="Artifacts" total={artifacts.length}>
      <ul class="files">
        {artifacts.map(({ name, bytes }) => (
          <li key={name}>
            <Download />
            <button type="button" class="mono grow as-link" onClick={() => run(() => save(name))}>
              <Words of={name} />
            </button>
            <span class="meta">{compact(bytes)}B</span>
          </li>
        ))}
      </ul>
      <Problem of={refusal} />
    </Section>
  );
}
