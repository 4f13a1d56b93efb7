// The forms that start a run: what `dispatch` and `runs continue` take.
import { useRef } from "preact/hooks";
import { lowerOf } from "../../../board/model/task.ts";
import type { Shape } from "../../../results/named.ts";
import { useAction } from "../../data/action.ts";
import { pathOf, post, Refusal } from "../../data/api.ts";
import { type Binding, idsOf, linesOf, numberOf, unlessEmpty, useDraft, wordsOf } from "../../data/drafts.ts";
import { labelsIn } from "../../data/labels.ts";
import { go } from "../../data/route.ts";
import { useHomeProject, useMe } from "../../data/scope.ts";
import {
  Check,
  Choice,
  NumberField,
  PermissionsField,
  PriorityField,
  ProjectField,
  RecipientField,
  TextField,
  useInstalled,
} from "../../parts/fields.tsx";
import { Folded, FormDialog, submitOnEnter } from "../../parts/form.tsx";
import { Problem } from "../../parts/page.tsx";
import {
  BudgetFields,
  LANDING_DEFAULTS,
  LANDING_LABELS,
  LandingFields,
  landingOf,
  RUN_DEFAULTS,
  RunFields,
  runOptionsOf,
} from "../../parts/run-fields.tsx";

type Run = Shape<"Run">;

const ASK_DEFAULTS = {
  ...{ cwd: "", systemPrompt: "", schema: "", attach: "", timeoutSeconds: "", toolsets: "", harness: "" },
  ...{ minRemainingPercent: "", waitForQuota: "", maxQuotaWaitSeconds: "" },
};
const SHARED_DEFAULTS = { prompt: "", ...ASK_DEFAULTS, ...RUN_DEFAULTS, ...LANDING_DEFAULTS };

export function RunForm({ onClose }: { onClose(): void }) {
  const installed = useInstalled();
  const { values, bind, clear } = useDraft("new run", {
    ...SHARED_DEFAULTS,
    ...{ permissions: "read-only", priority: "normal", reviewer: "", after: "", ephemeral: "" },
    agent: installed?.[0] ?? "",
    project: useHomeProject(),
  });

  async function submit(): Promise<string> {
    const { project, agent, priority } = values;
    const run = await post<Run>(pathOf("runs", { project }), {
      ...{ agent, priority, ...requestOf(values) },
      reviewer: unlessEmpty(values.reviewer),
      after: unlessEmpty(idsOf(values.after)),
      ephemeral: values.ephemeral === "yes" || undefined,
    });
    clear();
    go("runs", run.runId);
    return `${run.agent} is asked.`;
  }

  const hint = installed?.length === 0 ? "The server finds none. See `agentbridge doctor`." : undefined;
  return (
    <FormDialog title="New run" verb="Start run" submit={submit} onClose={onClose} labels={LANDING_LABELS}>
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
        <PriorityField {...bind("priority")} />
      </div>
      <Folded title="Run options">
        <RunFields bind={bind} />
      </Folded>
      <Folded title="Its code">
        <LandingFields bind={bind} />
      </Folded>
      <Folded title="More options">
        <div class="columns">
          <RecipientField label="Reviewer" unset={["", "None"]} {...bind("reviewer")} />
          <TextField label="After" hint="The ids of tasks that must be completed first." {...bind("after")} />
        </div>
        <AskFields bind={bind} />
        <Check label="Leave no session" {...bind("ephemeral")} />
      </Folded>
    </FormDialog>
  );
}

/** No other agent or account can go on in a session, so it has no field for either. */
export function FollowUp({ run: { runId, permissions } }: { run: Run }) {
  const { readOnly, ceiling } = useMe();
  const { values, bind, clear } = useDraft(`continue ${runId}`, {
    ...SHARED_DEFAULTS,
    permissions: lowerOf(permissions, ceiling),
    fork: "",
  });
  const form = useRef<HTMLFormElement>(null);
  const { run, isBusy, refusal } = useAction(undefined, () => ({ ...labelsIn(form.current), ...LANDING_LABELS }));
  if (readOnly) return null;

  function onSubmit(event: Event): void {
    event.preventDefault();
    run(async () => {
      const request = { ...requestOf(values), fork: values.fork === "yes" || undefined };
      const next = await post<Run>(pathOf(["runs", runId, "continue"]), request);
      clear();
      go("runs", next.runId);
      return `${next.agent} goes on in ${request.fork ? "a copy of the" : "the same"} session.`;
    });
  }

  return (
    <form ref={form} class="composer follow-up" aria-label="Continue" onSubmit={onSubmit} onKeyDown={submitOnEnter}>
      <textarea
        required
        rows={1}
        aria-label="A follow-up"
        placeholder="A follow-up in the same session…"
        {...bind("prompt")}
      />
      <div class="row">
        <PermissionsField {...bind("permissions")} />
        <button type="submit" class="button primary" aria-busy={isBusy}>
          Continue
        </button>
      </div>
      <Problem of={refusal} />
      <Folded title="More options">
        <div class="columns">
          <TextField label="Model" placeholder="As before" {...bind("model")} />
          <TextField label="Effort" placeholder="Such as low or high" {...bind("effort")} />
          <BudgetFields bind={bind} />
        </div>
        <Check label="No web tools" {...bind("offline")} />
        <Check label="In a copy of the session" {...bind("fork")} />
        <LandingFields bind={bind} />
        <AskFields bind={bind} />
      </Folded>
    </form>
  );
}

function AskFields({ bind }: { bind(name: keyof typeof ASK_DEFAULTS): Binding }) {
  return (
    <>
      <TextField label="System prompt" hint="Adds to the agent's own." rows={2} {...bind("systemPrompt")} />
      <TextField label="Schema" hint="A JSON Schema that the answer must fit." rows={2} {...bind("schema")} />
      <TextField label="Attachments" hint="One path a line." rows={2} {...bind("attach")} />
      <div class="columns">
        <TextField label="Folder" hint="Where it works, if not the usual one." {...bind("cwd")} />
        <NumberField label="Timeout" hint="In seconds, for each launch." {...bind("timeoutSeconds")} />
        <TextField label="Toolsets" hint="With runs, it can ask other agents." {...bind("toolsets")} />
        <TextField label="Harness" hint="The host that gives an HTTP model its tools." {...bind("harness")} />
        <NumberField label="Quota needed" hint="In percent." {...bind("minRemainingPercent")} />
        <NumberField label="Longest wait for quota" hint="In seconds." {...bind("maxQuotaWaitSeconds")} />
      </div>
      <Check label="Wait for quota" {...bind("waitForQuota")} />
    </>
  );
}

function requestOf(values: typeof SHARED_DEFAULTS & { permissions: string }) {
  return {
    prompt: values.prompt,
    permissions: values.permissions,
    ...runOptionsOf(values),
    ...landingOf(values),
    cwd: unlessEmpty(values.cwd.trim()),
    systemPrompt: unlessEmpty(values.systemPrompt),
    schema: schemaIn(values.schema),
    attach: unlessEmpty(linesOf(values.attach)),
    timeoutSeconds: numberOf(values.timeoutSeconds),
    toolsets: unlessEmpty(wordsOf(values.toolsets)),
    harness: unlessEmpty(values.harness.trim()),
    minRemainingPercent: numberOf(values.minRemainingPercent),
    waitForQuota: values.waitForQuota === "yes" || undefined,
    maxQuotaWaitSeconds: numberOf(values.maxQuotaWaitSeconds),
  };
}

function schemaIn(text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text) : undefined;
  } catch {
    throw new Refusal("“Schema” is not JSON.", "Correct it, or leave it empty.");
  }
}
