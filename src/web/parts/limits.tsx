// The controls of the person's pauses and budgets, which several views have.
import { Coins, Pause, Play } from "lucide-preact";
import { count } from "../../base/text.ts";
import { ALL } from "../../board/model/post.ts";
import type { Shape } from "../../results/named.ts";
import { get, pathOf, post } from "../data/api.ts";
import { useDraft } from "../data/drafts.ts";
import { useResource } from "../data/resource.ts";
import { useList, useMe } from "../data/scope.ts";
import { Check, Choice, useRecipients } from "./fields.tsx";
import { Deed, FormDialog, Opener } from "./form.tsx";
import { dollars, elapsed, whole } from "./format.ts";
import { resume } from "./need-steps.ts";
import { Await } from "./page.tsx";
import { BUDGET_DEFAULTS, BudgetFields, budgetOf } from "./run-fields.tsx";
import { plain, Words } from "./text.tsx";

export type Budget = Shape<"Limits">["budgets"][number];

/** On every page, for as long as anybody is paused. A pause is no commit, so it is looked for at every ping. */
export function PauseSign() {
  const { paused = [], except = [] } = useResource<Shape<"Pauses">>("pause", "time").data ?? {};
  if (paused.length === 0) return null;
  const words = paused.includes(ALL)
    ? `All work is paused${except.length > 0 ? `, but for that of ${except.join(", ")}` : ""}.`
    : `${paused.join(", ")} ${paused.length > 1 ? "are" : "is"} paused.`;
  return (
    <div class="sign" data-tone="amber">
      <Pause />
      <p role="status" class="grow">
        <strong>
          <Words of={words} />
        </strong>{" "}
        Nothing is launched or woken for what waits.
      </p>
      {(paused.includes(ALL) ? [ALL] : paused).map((name) => (
        <Deed
          key={name}
          label={name === ALL ? "Resume" : `Resume ${plain(name)}`}
          icon={Play}
          work={() => resume(name)}
        />
      ))}
    </div>
  );
}

export function PauseWork() {
  return (
    <Opener label="Pause" icon={Pause}>
      {(close) => <PauseForm onClose={close} />}
    </Opener>
  );
}

function PauseForm({ onClose }: { onClose(): void }) {
  const { values, bind, clear } = useDraft("pause", { agent: ALL, now: "" });
  const me = useMe();
  const agents = useRecipients().filter(([name]) => name !== me.name);

  async function submit(): Promise<string> {
    const { agent } = values;
    const { working } = await post<{ working: string[] }>("pause", { agent, now: values.now === "yes" });
    clear();
    const left = working.length > 0 ? ` Still at work: ${count(working.length, "run")}.` : "";
    return `${agent === ALL ? "All work" : agent} is paused.${left}`;
  }

  return (
    <FormDialog title="Pause" verb="Pause work" submit={submit} onClose={onClose}>
      <Choice
        label="Who"
        hint="Nothing is launched or woken on this machine until you resume."
        options={[[ALL, "All agents"], ...agents]}
        {...bind("agent")}
      />
      <Check label="Also stop the runs that are at work, and keep their edits" {...bind("now")} />
    </FormDialog>
  );
}

export function useLimits() {
  return useList<Shape<"Limits">>("limits", {}, "time");
}

/** Such as `$1.20 of $5.00`, for each part of it that is set. */
export function usedOf({ costUsd, maxCost, tokens, maxTokens, seconds, maxTimeSeconds }: Budget): string {
  return [
    maxCost === null ? [] : `${costUsd === null ? "No cost reported" : dollars(costUsd)} of ${dollars(maxCost)}`,
    maxTokens === null ? [] : `${whole(tokens)} of ${whole(maxTokens)} tokens`,
    maxTimeSeconds === null ? [] : `${elapsed(seconds * 1000)} of ${elapsed(maxTimeSeconds * 1000)}`,
  ]
    .flat()
    .join(" · ");
}

/** What to say after an edit that has left a task's budget used up. */
export async function stillUsedUp(taskId: string): Promise<string | undefined> {
  const { budgets } = await get<Shape<"Limits">>(pathOf("limits", { all: true }));
  const spent = budgets.find((one) => one.taskId === taskId && one.isUsedUp);
  return spent && `Its budget is used up, so it still waits: ${usedOf(spent)}.`;
}

export function ChangeBudget({ taskId, isPrimary }: { taskId: string; isPrimary?: boolean }) {
  return (
    <Opener label={isPrimary ? "Raise budget" : "Change budget"} icon={Coins} isPrimary={isPrimary}>
      {(close) => <BudgetForm taskId={taskId} onClose={close} />}
    </Opener>
  );
}

function BudgetForm({ taskId, onClose }: { taskId: string; onClose(): void }) {
  const { values, bind, clear } = useDraft(`budget ${taskId}`, BUDGET_DEFAULTS);
  const limits = useLimits();

  async function submit(): Promise<string> {
    const budget = budgetOf(values);
    if (Object.values(budget).every((amount) => amount === undefined)) throw new Error("Give a new limit first.");
    await post(pathOf(["tasks", taskId, "edit"]), budget);
    const warning = await stillUsedUp(taskId);
    // The dialog stays open for a higher limit.
    if (warning) throw new Error(`The limit is set. ${warning}`);
    clear();
    return `Task ${taskId} has its new budget.`;
  }

  return (
    <FormDialog title={`The budget of task ${taskId}`} verb="Set budget" submit={submit} onClose={onClose}>
      <Await on={limits}>
        {({ budgets }) => (
          <p class="hint">
            {budgets.flatMap((one) => (one.taskId === taskId ? `Used so far: ${usedOf(one)}. ` : []))}A limit is for all
            of its runs together. One that you leave empty stays as it is.
          </p>
        )}
      </Await>
      <div class="columns">
        <BudgetFields bind={bind} />
      </div>
    </FormDialog>
  );
}
