// The review of a task's change. Only this page loads it, with the libraries for diffs and colours.
import { Download, FileCheck, History } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { isOpen } from "../../board/model/task.ts";
import { isHandIn } from "../../board/tasks/calls.ts";
import type { Shape } from "../../results/named.ts";
import { useAction } from "../data/action.ts";
import { pathOf } from "../data/api.ts";
import { useCell } from "../data/cell.ts";
import { download } from "../data/download.ts";
import { link } from "../data/route.ts";
import { useMe } from "../data/scope.ts";
import { UnsentReplies } from "../parts/composer.tsx";
import { CheckResult, Progress } from "../parts/landing.tsx";
import { Who } from "../parts/names.tsx";
import { Await, Empty, Page, Problem, Section } from "../parts/page.tsx";
import { Place } from "../parts/place.tsx";
import { Condition, Status } from "../parts/status.tsx";
import { turnOf } from "../parts/steps.ts";
import { Prose, Words } from "../parts/text.tsx";
import { Changes } from "./changes.tsx";
import { DraftList } from "./comments.tsx";
import { jumpTo } from "./jump.ts";
import { notebookOf } from "./notes.ts";
import { remarksOf } from "./places.ts";
import { isAtRest, latestOf, patchQueryOf, type Shown, type Sitting } from "./sitting.ts";
import { layout, Toolbar } from "./toolbar.tsx";
import { useDiff } from "./use-diff.ts";
import { useDrafts, Verdict } from "./verdict.tsx";
import { Warnings } from "./warnings.tsx";

type Task = Shape<"Task">;

export function ReviewScreen({ task, why }: { task: Task; why?: Shape<"Why"> }) {
  const [shown, show] = useState(() => latestOf(task));
  const [readings, setReadings] = useState(0);
  const { id, status, landing } = task;
  const isLatest = shown.round === task.round;
  const isStill = isLatest && isAtRest(task);
  const canComment = !useMe().readOnly && isStill;
  const isSplit = useCell(layout) === "split";
  const notebook = notebookOf(task);
  const sitting = useMemo(
    (): Sitting => ({ ...shown, taskId: id, notebook, canComment, isSplit }),
    [shown, id, notebook, canComment, isSplit],
  );
  // A round's conflicts depend on the status, and what is live is read again once its files have come to rest.
  const version = `${readings} ${shown.isLive ? isStill : `${status} ${landing?.round}`}`;
  const diff = useDiff(pathOf(["tasks", id, "diff"], patchQueryOf(shown)), version);
  const verdict = useRef<HTMLDivElement>(null);

  function toVerdict(): void {
    if (!verdict.current) return;
    jumpTo(verdict.current);
    verdict.current.querySelector("textarea")?.focus({ preventScroll: true });
  }

  const tools = (
    <>
      {!isLatest && <NewerRound task={task} shown={shown} onShow={show} />}
      <PatchButton sitting={sitting} />
      {canComment && diff.data && <Finish sitting={sitting} isDue={isOpen(task)} onClick={toVerdict} />}
    </>
  );
  return (
    <Page title={`Review of task ${id}`} under="board" tools={tools} isWide>
      <div class="review">
        <Heading task={task} round={shown.round} />
        {isLatest && <Progress task={task} why={why} />}
        {isStill && <CheckResult task={task} />}
        {diff.data && (
          <Warnings diff={diff.data} mended={landing?.conflicts ?? []} offer={<PatchButton sitting={sitting} />} />
        )}
        <UnsentDrafts sitting={sitting} latest={task.round} />
        <UnsentReplies id={id} turn={turnOf(task)} />
        <Toolbar
          {...{ task, sitting }}
          files={diff.data?.files}
          onShow={show}
          onRefresh={() => setReadings(readings + 1)}
        />
        <Await on={diff}>
          {({ files, conflicts }) => (
            <>
              {files.length === 0 && (
                <Empty icon={FileCheck} title="No file has changed">
                  {shown.since ? `Its code is as it was in round ${shown.since}.` : "There is no code to read."}
                </Empty>
              )}
              <Changes {...{ files, conflicts, sitting }} remarks={remarksOf(task, shown.round)} />
              <div ref={verdict} class="verdict">
                <Verdict task={task} why={why} sitting={sitting} />
              </div>
            </>
          )}
        </Await>
      </div>
    </Page>
  );
}

function Heading({ task, round }: { task: Task; round: number }) {
  const { id, subject, status, to } = task;
  return (
    <div class="lines">
      <h2 class="title">
        <a href={link("tasks", id)}>
          <Words of={subject} />
        </a>
      </h2>
      <div class="row meta">
        <Status of={status} />
        <Condition of={task} />
        <Who name={to} />
        <Place of={task} />
      </div>
      <div class="account">
        <Prose of={task.thread.filter(isHandIn)[round - 1]?.body} />
      </div>
    </div>
  );
}

/** In the page's head, which is in sight wherever the reader is. */
function NewerRound({ task, shown, onShow }: { task: Task; shown: Shown; onShow(shown: Shown): void }) {
  const latest = latestOf(task);
  const since = shown.isLive ? undefined : shown.round;
  return (
    <>
      <span class="toned line" data-tone="amber" role="status">
        <History />
        Round {task.round} has been handed in.
      </span>
      <button type="button" class="button primary" onClick={() => onShow({ ...latest, since })}>
        {since ? "Show what changed" : "Show it"}
      </button>
    </>
  );
}

/** A closed task has no review to finish, unless comments have been written on it. */
function Finish({ sitting, isDue, onClick }: { sitting: Sitting; isDue: boolean; onClick(): void }) {
  const { length } = useDrafts(sitting.notebook).filter(({ round }) => round === sitting.round);
  if (!isDue && length === 0) return null;
  return (
    <button type="button" class="button primary" onClick={onClick}>
      Finish review{length > 0 && ` (${length})`}
    </button>
  );
}

/** They are never moved to a later round, whose lines are others. */
function UnsentDrafts({ sitting: { notebook, round }, latest }: { sitting: Sitting; latest: number }) {
  const drafts = useDrafts(notebook).filter((draft) => draft.round !== round && draft.round < latest);
  if (drafts.length === 0) return null;
  return (
    <Section title="Not sent, as they were for an earlier round" total={drafts.length}>
      <DraftList drafts={drafts} notebook={notebook} />
    </Section>
  );
}

function PatchButton({ sitting }: { sitting: Sitting }) {
  const { run, isBusy, refusal } = useAction();
  const path = pathOf(["tasks", sitting.taskId, "patch"], patchQueryOf(sitting));
  return (
    <>
      <button
        type="button"
        class="button"
        aria-busy={isBusy}
        onClick={() => run(() => download(path, `task-${sitting.taskId}.patch`))}
      >
        <Download />
        Patch
      </button>
      <Problem of={refusal} />
    </>
  );
}
