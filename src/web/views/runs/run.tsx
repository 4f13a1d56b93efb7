import { Download, Square } from "lucide-preact";
import { MINUTE } from "../../../base/time.ts";
import type { Shape } from "../../../results/named.ts";
import { useAction } from "../../data/action.ts";
import { pathOf, post, request } from "../../data/api.ts";
import { useDraft } from "../../data/drafts.ts";
import { useResource } from "../../data/resource.ts";
import { go } from "../../data/route.ts";
import { useMe } from "../../data/scope.ts";
import { Files } from "../../parts/files.tsx";
import { Deed, submitOnEnter } from "../../parts/form.tsx";
import { compact, costOf, elapsed, labelOf, tokensOf } from "../../parts/format.ts";
import { Pressure } from "../../parts/meters.tsx";
import { Reference, Who } from "../../parts/names.tsx";
import { Await, Facts, Page, Problem, Section } from "../../parts/page.tsx";
import { Status } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";
import { CallTree } from "./call-tree.tsx";
import { Output } from "./run-output.tsx";

type Run = Shape<"Run">;

export function RunView({ id }: { id: string }) {
  const loaded = useResource<Run>(pathOf(["runs", id]), "time");
  const touched = useResource<{ files: string[] }>(pathOf(["runs", id, "files"]), "time");
  const isLive = loaded.data?.status === "running" || loaded.data?.status === "queued";

  async function cancel(): Promise<string> {
    await post(pathOf(["runs", id, "cancel"]));
    return `${id} is canceled.`;
  }

  return (
    <Page title={id} under="runs" tools={isLive && <Deed label="Cancel run" icon={Square} work={cancel} />}>
      <Await on={loaded}>
        {(run) => (
          <div class="split">
            <div class="stack">
              <h2 class="title">
                <Words of={run.subject ?? `A run of ${run.agent}`} />
              </h2>
              {run.status !== "canceled" && <Problem of={run.error} />}
              <Output run={run} isLive={isLive} />
              {!isLive && run.sessionId && <FollowUp id={id} />}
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
  const { model, from, project, taskIds, usage, totalUsage, fallback, worktree, children, context } = run;
  return (
    <Section title="Details">
      <Facts
        of={{
          Status: <Status of={run.suspended ? "suspended" : run.status} />,
          Agent: <Who name={run.agent} />,
          Model: model && <Words of={model} />,
          "Asked by": from && <Who name={from} />,
          For: taskIds.length > 0 && taskIds.map((id) => <Reference key={id} to="task" id={id} />),
          Project: project && <Words of={project} />,
          Permissions: labelOf(run.permissions),
          Started: <Age at={run.createdAt} />,
          Took: elapsed(run.durationMs),
          Tokens: tokensOf(usage) !== null && `${compact(usage.inputTokens)} in, ${compact(usage.outputTokens)} out`,
          Context: context && (
            <>
              <Pressure of={context} />{" "}
              {context.window && (
                <span class="meta">{`${compact(context.tokens)} of ${compact(context.window)} tokens`}</span>
              )}
            </>
          ),
          Cost: usage.costUsd !== null && costOf(usage),
          "With its calls":
            children.length > 0 &&
            tokensOf(totalUsage) !== null &&
            `${compact(tokensOf(totalUsage))} tokens, ${costOf(totalUsage)}`,
          Fallback: fallback && <Words of={`From ${fallback.from} to ${fallback.to}`} />,
          Worktree: worktree && <Words of={worktree.path} />,
        }}
      />
    </Section>
  );
}

function Artifacts({ run: { runId, artifacts } }: { run: Run }) {
  const { run, refusal } = useAction();
  if (artifacts.length === 0) return null;

  /** A plain link could not send the token. The type keeps a browser from ever showing the file as a page of ours. */
  async function download(name: string): Promise<string> {
    const response = await request(pathOf(["runs", runId, "artifacts", name]));
    const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), MINUTE);
    return `${name} is downloaded.`;
  }

  return (
    <Section title="Artifacts" total={artifacts.length}>
      <ul class="files">
        {artifacts.map(({ name, bytes }) => (
          <li key={name}>
            <Download />
            <button type="button" class="mono grow as-link" onClick={() => run(() => download(name))}>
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

function FollowUp({ id }: { id: string }) {
  const { values, bind, clear } = useDraft(`continue ${id}`, { prompt: "" });
  const { run, isBusy, refusal } = useAction();
  if (useMe().readOnly) return null;

  function onSubmit(event: Event): void {
    event.preventDefault();
    run(async () => {
      const next = await post<Run>(pathOf(["runs", id, "continue"]), values);
      clear();
      go("runs", next.runId);
      return `${next.agent} goes on in the same session.`;
    });
  }

  return (
    <form class="composer" onSubmit={onSubmit} onKeyDown={submitOnEnter}>
      <textarea
        required
        rows={1}
        aria-label="A follow-up"
        placeholder="A follow-up in the same session…"
        {...bind("prompt")}
      />
      <div class="row">
        <button type="submit" class="button primary" aria-busy={isBusy}>
          Continue
        </button>
      </div>
      <Problem of={refusal} />
    </form>
  );
}
