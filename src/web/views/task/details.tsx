// The facts beside a task's thread.
import { count } from "../../../base/text.ts";
import { SECOND } from "../../../base/time.ts";
import type { Shape } from "../../../results/named.ts";
import { pathOf } from "../../data/api.ts";
import { useResource } from "../../data/resource.ts";
import { link } from "../../data/route.ts";
import { Files } from "../../parts/files.tsx";
import { compact, costOf, dollars, elapsed, labelOf } from "../../parts/format.ts";
import { Reference, Who } from "../../parts/names.tsx";
import { Facts, Section } from "../../parts/page.tsx";
import { LANDINGS } from "../../parts/run-fields.tsx";
import { Condition, Status, StatusIcon } from "../../parts/status.tsx";
import { Age, Words } from "../../parts/text.tsx";

type Task = Shape<"Task">;

export function Details({ task }: { task: Task }) {
  const { reviewer, skill, runId, workflowId, options, origin } = task;
  return (
    <Section title="Details">
      <Facts
        of={{
          Status: (
            <>
              <Status of={task.status} /> <Condition of={task} />
            </>
          ),
          From: <Who name={task.from} />,
          To: <Who name={task.to} />,
          Reviewer: reviewer && <Who name={reviewer} />,
          Priority: labelOf(task.priority),
          Permissions: labelOf(task.permissions),
          Skill: words(skill),
          Model: words(options.model),
          Effort: words(options.effort),
          Fallback: words(options.fallback),
          Account: words(options.account),
          Run: runId && <Reference to="run" id={runId} />,
          "Part of": workflowId && <Reference to="workflow" id={workflowId} />,
          Imported: origin && <Words of={`${origin.source} ${origin.id}`} />,
          Updated: <Age at={task.updatedAt} />,
        }}
      />
    </Section>
  );
}

function words(value: unknown) {
  return value ? <Words of={[value].flat().join(", ")} /> : null;
}

function typed(text: string | null | undefined) {
  return text ? <span class="mono">{words(text)}</span> : null;
}

export function Whereabouts({ task: { project, branch, folder, worktree, landing, code } }: { task: Task }) {
  if (!project && !folder && !worktree) return null;
  return (
    <Section title="Where">
      <Facts
        of={{
          Project: words(project),
          Branch: words(branch),
          Folder: typed(folder),
          Worktree: typed(worktree),
          Lands: landing?.mode && LANDINGS[landing.mode],
          "Own check": typed(landing?.checks.join(", ")),
          Commit: code?.commit && <code>{code.commit.slice(0, 10)}</code>,
        }}
      />
    </Section>
  );
}

export function ChangedFiles({ task: { id, code, changedFiles, landing } }: { task: Task }) {
  const has = (wanted: string) => code?.files.some(({ change }) => change === wanted);
  if (code && landing?.round && has("added") && has("deleted"))
    return <WithRenames id={id} round={landing.round} recorded={code.files} />;
  return <Files title="Changed files" files={code?.files ?? changedFiles.map((path) => ({ path }))} />;
}

/** A hand-in records a renamed file as two. Only the machine that has the change can tell that they are one. */
function WithRenames({ id, round, recorded }: { id: string; round: number; recorded: { path: string }[] }) {
  const { data } = useResource<Shape<"Diff">>(pathOf(["tasks", id, "diff"], { stat: true, round }), "never");
  const files = data?.files.map(({ path, from, change }) => ({ path: from ? `${from} → ${path}` : path, change }));
  return <Files title="Changed files" files={files ?? recorded} />;
}

export function Spending({ id }: { id: string }) {
  const { data } = useResource<Shape<"TaskCost">>(pathOf(["tasks", id, "cost"]));
  if (!data || (data.cost.runs === 0 && !data.budget)) return null;
  const { cost, sharedRuns, budget, spent } = data;
  const used = (kind: keyof NonNullable<typeof budget>, text: (amount: number) => string) => {
    const [most, amount] = [budget?.[kind] ?? null, spent?.[kind] ?? null];
    return most !== null && (amount === null ? text(most) : `${text(amount)} of ${text(most)}`);
  };
  const reported =
    cost.costUsd === null ? "Not reported" : costOf({ ...cost, isCostPartial: cost.runsWithoutCost > 0 });
  return (
    <Section title="Cost and budget">
      <Facts
        of={{
          Cost: cost.runs > 0 && reported,
          Tokens: cost.tokens !== null && compact(cost.tokens),
          Runs: cost.runs > 0 && `${cost.runs}`,
          Shared: sharedRuns > 0 && `${count(sharedRuns, "run")} also worked on other tasks`,
          "Cost limit": used("costUsd", dollars),
          "Token limit": used("tokens", compact),
          "Time limit": used("seconds", (seconds) => elapsed(seconds * SECOND)),
        }}
      />
    </Section>
  );
}

export function Dependencies({ of }: { of: Task["dependencies"] }) {
  if (of.length === 0) return null;
  return (
    <Section title="Depends on" total={of.length}>
      <ul class="card list">
        {of.map(({ id, status, subject }) => (
          <li key={id} class="linked">
            <StatusIcon status={status} isLabelled />
            <a class="cover clip grow" href={link("tasks", id)}>
              <Words of={subject} />
            </a>
            <span class="meta">#{id}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}
