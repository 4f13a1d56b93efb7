// How an agent is run, and what becomes of its code. Each group has its defaults, its controls, and its part of a request.
import { LAND_MODES, type LandMode } from "../../board/model/landing.ts";
import { type Binding, numberOf, unlessEmpty, wordsOf } from "../data/drafts.ts";
import type { Labels } from "../data/labels.ts";
import { Check, Choice, NumberField, TextField } from "./fields.tsx";

type Group<Defaults> = { bind(name: keyof Defaults): Binding };

export const BUDGET_DEFAULTS = { maxCost: "", maxTokens: "", maxTimeSeconds: "" };

export function BudgetFields({ bind }: Group<typeof BUDGET_DEFAULTS>) {
  return (
    <>
      <NumberField label="Cost limit" hint="In US dollars." {...bind("maxCost")} />
      <NumberField label="Token limit" hint="In and out." {...bind("maxTokens")} />
      <NumberField label="Time limit" hint="In seconds." {...bind("maxTimeSeconds")} />
    </>
  );
}

export function budgetOf({ maxCost, maxTokens, maxTimeSeconds }: typeof BUDGET_DEFAULTS) {
  return { maxCost: numberOf(maxCost), maxTokens: numberOf(maxTokens), maxTimeSeconds: numberOf(maxTimeSeconds) };
}

export const RUN_DEFAULTS = {
  ...{ model: "", effort: "", account: "", fallback: "", fallbackOn: "", offline: "" },
  ...BUDGET_DEFAULTS,
};

export function RunFields({ bind }: Group<typeof RUN_DEFAULTS>) {
  return (
    <>
      <div class="columns">
        <TextField label="Model" placeholder="The agent's own" {...bind("model")} />
        <TextField label="Effort" placeholder="Such as low or high" {...bind("effort")} />
        <TextField label="Fallback agents" placeholder="codex, ollama:MODEL" {...bind("fallback")} />
        <TextField label="Fall back on" placeholder="RATE_LIMITED" {...bind("fallbackOn")} />
        <BudgetFields bind={bind} />
        <TextField label="Account" hint="One of the host's profiles." {...bind("account")} />
      </div>
      <Check label="No web tools" {...bind("offline")} />
    </>
  );
}

export function runOptionsOf(values: typeof RUN_DEFAULTS) {
  return {
    model: unlessEmpty(values.model.trim()),
    effort: unlessEmpty(values.effort.trim()),
    account: unlessEmpty(values.account.trim()),
    fallback: unlessEmpty(wordsOf(values.fallback)),
    fallbackOn: unlessEmpty(wordsOf(values.fallbackOn)),
    offline: values.offline === "yes" || undefined,
    ...budgetOf(values),
  };
}

export const LANDING_DEFAULTS = { where: "", land: "", check: "" };
/** Two flags are one choice here. */
export const LANDING_LABELS: Labels = { worktree: "In a worktree", inPlace: "In the checkout" };

export const LANDINGS: Record<LandMode, string> = {
  files: "As uncommitted edits",
  commit: "As a commit",
  branch: "On a new branch",
  none: "Only when I land it",
};

const USUAL: [string, string] = ["", "As the project does"];

export function LandsField(binding: Binding) {
  const modes = LAND_MODES.map((mode): [string, string] => [mode, LANDINGS[mode]]);
  return <Choice label="Lands" options={[USUAL, ...modes]} {...binding} />;
}

export function LandingFields({ bind }: Group<typeof LANDING_DEFAULTS>) {
  return (
    <>
      <div class="columns">
        <Choice label="Works" options={[USUAL, ...Object.entries(LANDING_LABELS)]} {...bind("where")} />
        <LandsField {...bind("land")} />
      </div>
      <TextField label="Check" hint="A command that the change must pass, beside the project's." {...bind("check")} />
    </>
  );
}

export function landingOf({ where, land, check }: typeof LANDING_DEFAULTS) {
  return {
    worktree: where === "worktree" || undefined,
    inPlace: where === "inPlace" || undefined,
    land: unlessEmpty(land),
    check: unlessEmpty(check),
  };
}
