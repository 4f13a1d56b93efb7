import { ScrollText } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count } from "../../base/text.ts";
import { waitingTime } from "../../base/time.ts";
import { landedText } from "../../board/landing/wording.ts";
import type { Landed } from "../../board/model/landing.ts";
import type { Shape } from "../../results/named.ts";
import { link } from "../data/route.ts";
import { useList } from "../data/scope.ts";
import { Segments } from "../parts/form.tsx";
import { compact, costOf, labelOf } from "../parts/format.ts";
import { ProjectTag, Who } from "../parts/names.tsx";
import { Await, Empty, Facts, More, Page, Section } from "../parts/page.tsx";
import { StatusIcon } from "../parts/status.tsx";
import { Age, Words } from "../parts/text.tsx";

type Report = Shape<"Report">;
type Closed = Report["canceled"][number];

const FIRST_TASKS = 20;
const PERIODS: [string, string][] = [
  ["", "Latest"],
  ["7d", "7 days"],
  ["30d", "30 days"],
];

export function ReportView() {
  const [since, setSince] = useState("");
  const loaded = useList<Report>("report", { since });
  return (
    <Page title="Report" tools={<Segments label="Period" options={PERIODS} value={since} onChange={setSince} />}>
      <Await on={loaded}>
        {(report) => (
          <div class="stack reading">
            <Summary of={report} />
            {[report.landed, report.completed, report.failed, report.canceled].flat().length === 0 && (
              <Empty icon={ScrollText} title="No task has closed in this time" command="agentbridge report">
                What has landed or failed shows here, with what it cost. In a terminal:
              </Empty>
            )}
            <Tasks title="Landed" status="completed" of={report.landed} words={landingText} />
            <Tasks
              title="Completed with no change to land"
              status="completed"
              of={report.completed}
              words={({ result }) => result}
            />
            <Tasks title="Failed" status="failed" of={report.failed} words={({ reason }) => reason} />
            <Tasks title="Canceled or undone" status="canceled" of={report.canceled} words={() => ""} />
          </div>
        )}
      </Await>
    </Page>
  );
}

function Summary({ of: { since, landed, failed, needs, open, cost } }: { of: Report }) {
  const spread = Object.entries(open).flatMap(([status, amount]) =>
    amount > 0 ? `${amount} ${labelOf(status).toLowerCase()}` : [],
  );
  return (
    <div class="card padded lines">
      <h2 class="title">
        In the last {waitingTime(Date.now() - Date.parse(since))}: {landed.length} landed, {failed.length} failed
      </h2>
      <Facts
        of={{
          "Needs you": needs.length > 0 && (
            <a class="reference" href={link("")}>
              {count(needs.length, "thing")}
            </a>
          ),
          "Still open": spread.join(", "),
          "In all": cost.runs > 0 && `${count(cost.runs, "run")} · ${costText(cost)}`,
        }}
      />
    </div>
  );
}

interface TasksProps<Task> {
  title: string;
  status: string;
  of: Task[];
  words(task: Task): string;
}

function Tasks<Task extends Closed>({ title, status, of, words }: TasksProps<Task>): ComponentChildren {
  const [shown, setShown] = useState(FIRST_TASKS);
  if (of.length === 0) return null;
  return (
    <Section title={title} total={of.length}>
      <ul class="card list">
        {of
          .toReversed()
          .slice(0, shown)
          .map((task) => (
            <li key={task.id} class="linked">
              <StatusIcon status={status} />
              <div class="grow">
                <a class="clip cover" href={link("tasks", task.id)}>
                  <Words of={task.subject} />
                </a>
                <p class="meta gist">
                  <Words of={words(task)} />
                </p>
                <div class="row meta">
                  <span>#{task.id}</span>
                  <Who name={task.to} />
                  <ProjectTag name={task.project} />
                  {task.cost.runs > 0 && (
                    <span>{costText(task.cost) + (task.sharedRuns > 0 ? ", shared with other tasks" : "")}</span>
                  )}
                  <Age at={task.at} />
                </div>
              </div>
            </li>
          ))}
      </ul>
      <More when={of.length > shown} onClick={() => setShown(shown * 4)} />
    </Section>
  );
}

function landingText({ size, check, mode, commit, branch }: Report["landed"][number]): string {
  const lines = size.added === null ? "" : `, +${size.added} −${size.removed}`;
  return [
    size.files === null ? "size unknown" : count(size.files, "file") + lines,
    check?.result === "passed" ? `${check.command} passed` : "unchecked",
    landedText({ mode: mode as Landed["mode"], commit: commit ?? undefined, branch: branch ?? undefined }),
  ].join(" · ");
}

function costText({ costUsd, runsWithoutCost, tokens }: Report["cost"]): string {
  const cost = costUsd === null ? "cost unknown" : costOf({ costUsd, isCostPartial: runsWithoutCost > 0 });
  return tokens === null ? cost : `${cost} · ${compact(tokens)} tokens`;
}
