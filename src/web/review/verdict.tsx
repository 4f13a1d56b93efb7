import { count } from "../../base/text.ts";
import type { Shape } from "../../results/named.ts";
import { pathOf, post } from "../data/api.ts";
import { Composer } from "../parts/composer.tsx";
import { Section } from "../parts/page.tsx";
import { actionsOn, LAND_HERE, type Step, subjectOf, TASK_STEPS, turnOf } from "../parts/steps.ts";
import { DraftList } from "./comments.tsx";
import { type Draft, drop, type Notebook, useNote } from "./notes.ts";
import type { Sitting } from "./sitting.ts";

const OF_A_REVIEW = ["approve", "land", "changes", "reopen", "undo", "comment"];

export function useDrafts(notebook: Notebook): Draft[] {
  return Object.values(useNote(notebook, ({ drafts }) => drafts)).filter(({ body }) => body.trim());
}

export function Verdict({ task, why, sitting }: { task: Shape<"Task">; why?: Shape<"Why">; sitting: Sitting }) {
  const { notebook, round } = sitting;
  const drafts = useDrafts(notebook).filter((draft) => draft.round === round);
  const allowed = why && round === task.round ? actionsOn(task, why) : [];
  const actions = OF_A_REVIEW.filter((action) => allowed.includes(action));
  return (
    <Section title={round > 0 ? `Your review of round ${round}` : "Your review"}>
      <DraftList drafts={drafts} notebook={notebook} />
      {round !== task.round && <p class="hint">Only the latest round, {task.round}, can get a verdict.</p>}
      <Composer
        subject={{ ...subjectOf(task), round }}
        turn={turnOf({ ...task, round })}
        actions={actions}
        ownSteps={stepsWith(drafts, notebook, task)}
        prompt="A note on the whole change"
      />
    </Section>
  );
}

function stepsWith(drafts: Draft[], notebook: Notebook, task: Shape<"Task">): Record<string, Step> {
  const { approve, changes, land, reopen, comment } = TASK_STEPS;
  const commentOf = ({ path, number, side, since, body }: Draft) => ({ at: `${path}:${number}`, side, since, body });
  const hasSome = drafts.length > 0;

  /** A verdict and its comments are stored together, or not at all. */
  const together = (step: Step): Step => ({
    ...step,
    ask: hasSome ? undefined : step.ask,
    async take(subject, given) {
      const done = await step.take(subject, { ...given, comments: hasSome ? drafts.map(commentOf) : undefined });
      drop(notebook, drafts);
      return done;
    },
  });

  /** No other step takes comments, so they go first. */
  const afterThem = (step: Step): Step => ({
    ...step,
    ask: hasSome ? undefined : step.ask,
    async take(subject, given) {
      for (const draft of drafts) {
        await post(pathOf(["tasks", subject.id, "comment"]), { ...commentOf(draft), round: draft.round });
        drop(notebook, [draft]);
      }
      const isAll = step === comment && given.body === undefined;
      return isAll ? `Task ${subject.id} has your ${count(drafts.length, "comment")}.` : step.take(subject, given);
    },
  });

  const lands = task.landing && task.worktree && task.landing.mode !== "none";
  return {
    approve: together({ ...approve, label: lands ? "Approve and land" : approve.label }),
    changes: together(changes),
    land: afterThem(task.landing?.hold === "branch" ? LAND_HERE : land),
    reopen: afterThem(reopen),
    comment: afterThem(comment),
  };
}
