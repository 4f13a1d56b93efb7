import { Info } from "lucide-preact";
import type { Shape } from "../../../results/named.ts";
import { pathOf, post } from "../../data/api.ts";
import { type Binding, linesOf, unlessEmpty, useDraft } from "../../data/drafts.ts";
import { useResource } from "../../data/resource.ts";
import { go } from "../../data/route.ts";
import { useHomeProject, useMe } from "../../data/scope.ts";
import { Check, Choice, NumberField, ProjectField, TextField, useInstalled } from "../../parts/fields.tsx";
import { Folded, FormDialog } from "../../parts/form.tsx";
import { labelOf } from "../../parts/format.ts";
import { Await, Problem } from "../../parts/page.tsx";
import { LANDING_LABELS, LandsField } from "../../parts/run-fields.tsx";
import { plain } from "../../parts/text.tsx";

type Input = Shape<"Outline">["inputs"][number];
type Option = [string, string];

const USUAL: Option = ["", "As its file says"];
const YES_OR_NO: Option[] = [USUAL, ["yes", "Yes"], ["no", "No"]];

export function StartForm({ name, onClose }: { name: string; onClose(): void }) {
  const { ceiling } = useMe();
  const { values, bind, clear } = useDraft(`start ${name}`, {
    ...{ task: "", inPlace: "", land: "", check: "", snapshots: "", autoRollback: "", contractFormat: "json" },
    project: useHomeProject(),
  });
  const { project } = values;
  const file = useResource<Shape<"WorkflowFile">>(pathOf(["workflow-files", name], { project }), "never");
  const inputs = file.data?.outline?.inputs ?? [];
  const given = useDraft(`inputs ${name}`, Object.fromEntries(inputs.map((input) => [input.name, presetOf(input)])));

  async function submit(): Promise<string> {
    const filled = inputs.map((input) => [input.name, valuesOf(input, given.values[input.name] ?? "")]);
    const [inPlace, snapshots, autoRollback] = [values.inPlace, values.snapshots, values.autoRollback].map((choice) =>
      choice ? choice === "yes" : undefined,
    );
    const { workflowId } = await post<Shape<"Workflow">>(pathOf("workflows", { project }), {
      ...{ workflow: name, inputs: Object.fromEntries(filled), inPlace, snapshots, autoRollback },
      task: unlessEmpty(values.task),
      land: unlessEmpty(values.land),
      check: unlessEmpty(values.check),
      contractFormat: values.contractFormat,
    });
    clear();
    given.clear();
    go("workflows", workflowId);
    return `Workflow ${workflowId} has started.`;
  }

  const places: Option[] = [USUAL, ["no", "In a worktree"], ["yes", "In the checkout"]];
  const formats: Option[] = [
    ["json", "JSON"],
    ["toon", "TOON"],
  ];
  return (
    <FormDialog
      title={`Start ${plain(name)}`}
      verb="Start workflow"
      submit={submit}
      onClose={onClose}
      labels={LANDING_LABELS}
    >
      <ProjectField {...bind("project")} />
      <Await on={file}>
        {({ outline, problem }) => (
          <>
            <Problem of={problem ?? undefined} />
            {outline?.usesTask && <TextField label="Task" required rows={3} {...bind("task")} />}
            <div class="columns">
              {inputs.map((input) => (
                <InputField key={input.name} input={input} binding={given.bind(input.name)} />
              ))}
            </div>
            {ceiling !== "full" && outline?.steps.some(({ kind }) => kind === "run") && (
              <div class="callout" data-tone="gray">
                <Info />
                <p>Its commands run outside any sandbox, so it pauses before the first, until you resume it.</p>
              </div>
            )}
          </>
        )}
      </Await>
      <Folded title="More options">
        <div class="columns">
          <Choice label="Works" options={places} {...bind("inPlace")} />
          <LandsField {...bind("land")} />
          <Choice
            label="Snapshots"
            hint="Before each step that may write."
            options={YES_OR_NO}
            {...bind("snapshots")}
          />
          <Choice
            label="Save the checkout first"
            hint="To go back to, if it works there and fails."
            options={YES_OR_NO}
            {...bind("autoRollback")}
          />
          <Choice label="Data in prompts" options={formats} {...bind("contractFormat")} />
        </div>
        <TextField label="Check" hint="A command that the change must pass, beside the project's." {...bind("check")} />
      </Folded>
    </FormDialog>
  );
}

function InputField({ input, binding }: { input: Input; binding: Binding }) {
  const { name, description: hint, kind, list, default: preset } = input;
  const installed = useInstalled() ?? [];
  const label = labelOf(plain(name).replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  const common = { label, hint, required: preset === null, ...binding };
  if (kind === "flag") return <Check label={hint ? plain(hint) : label} {...binding} />;
  if (kind === "number") return <NumberField placeholder={preset?.[0]} {...common} />;
  if (kind === "agent") {
    const agents = [...new Set([...installed, ...(preset ?? [])])].filter(Boolean);
    if (list) return <Agents label={label} agents={agents} binding={binding} />;
    const unset: Option[] = preset?.[0] ? [] : [["", preset ? "Not named" : "Choose…"]];
    return <Choice options={[...unset, ...agents.map((agent): Option => [agent, agent])]} {...common} />;
  }
  const lines = list ? { rows: 2, hint: [hint, "One value a line"].filter(Boolean).join(". ") } : {};
  return <TextField placeholder={preset?.join("\n")} {...common} {...lines} />;
}

function Agents({ label, agents, binding }: { label: string; agents: string[]; binding: Binding }) {
  const chosen = linesOf(binding.value);
  function toggle(agent: string): void {
    const value = agents.filter((one) => chosen.includes(one) !== (one === agent)).join("\n");
    binding.onInput({ currentTarget: { value } });
  }
  return (
    <fieldset class="choices">
      <legend>{label}</legend>
      {agents.map((agent) => (
        <Check
          key={agent}
          label={plain(agent)}
          name={binding.name}
          value={chosen.includes(agent) ? "yes" : ""}
          onInput={() => toggle(agent)}
        />
      ))}
    </fieldset>
  );
}

/** A text box shows its default as a placeholder. The other controls have no empty state that could stand for it. */
function presetOf({ kind, default: preset }: Input): string {
  if (kind === "flag") return preset?.[0] === "true" ? "yes" : "";
  return kind === "agent" ? (preset?.join("\n") ?? "") : "";
}

function valuesOf({ kind, list }: Input, text: string): string[] | undefined {
  if (kind === "flag") return [String(text === "yes")];
  return text.trim() ? (list ? linesOf(text) : [text]) : undefined;
}
