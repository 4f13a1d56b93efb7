// The controls that several forms have.
import { LEVELS, PRIORITIES } from "../../board/model/task.ts";
import type { Shape } from "../../results/named.ts";
import type { Binding } from "../data/drafts.ts";
import { useResource } from "../data/resource.ts";
import { useAgents, useMe } from "../data/scope.ts";
import { Field } from "./form.tsx";
import { labelOf } from "./format.ts";
import { plain } from "./text.tsx";

type Props = Binding & { label: string; hint?: string; required?: boolean };
type Option = [value: string, text: string];

/** With `rows`, it takes several lines. */
export function TextField({ label, hint, rows, ...rest }: Props & { rows?: number; placeholder?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) =>
        rows ? <textarea rows={rows} {...control} {...rest} /> : <input autocomplete="off" {...control} {...rest} />
      }
    </Field>
  );
}

export function NumberField({ label, hint, ...rest }: Props & { placeholder?: string }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => <input type="number" min="0" step="any" {...control} {...rest} />}
    </Field>
  );
}

/** Its value is `yes`, or else empty. */
export function Check({ label, name, value, onInput }: Binding & { label: string }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        name={name}
        checked={value === "yes"}
        onInput={({ currentTarget }) => onInput({ currentTarget: { value: currentTarget.checked ? "yes" : "" } })}
      />
      {label}
    </label>
  );
}

export function Options({ of }: { of: Option[] }) {
  return (
    <>
      {of.map(([value, text]) => (
        <option key={value} value={value}>
          {plain(text)}
        </option>
      ))}
    </>
  );
}

export function Choice({ label, hint, options, ...rest }: Props & { options: Option[] }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select {...control} {...rest}>
          <Options of={options} />
        </select>
      )}
    </Field>
  );
}

/** The names that the server can launch. */
export function useInstalled(): string[] | undefined {
  const { data } = useResource<Shape<"Providers">>("providers", "never");
  return data?.providers.filter(({ installed }) => installed).map(({ name }) => name);
}

/** Everybody who can be sent something. */
export function useRecipients(): Option[] {
  const team = useAgents().data?.agents.map(({ name }) => name) ?? [];
  const names = new Set([...team, ...(useInstalled() ?? []), useMe().name]);
  return [...names].sort().map((name) => [name, name]);
}

export function RecipientField({ unset, more = [], ...rest }: Props & { unset: Option; more?: Option[] }) {
  return <Choice options={[unset, ...more, ...useRecipients()]} {...rest} />;
}

export function ProjectField(binding: Binding) {
  const { project, projects } = useMe();
  const names = new Set([...projects.map(({ name }) => name), project ?? ""]);
  const hint = binding.value ? undefined : "Outside a project, no agent is launched.";
  const options = [...names].map((name): Option => [name, name || "No project"]);
  return <Choice label="Project" hint={hint} options={options} {...binding} />;
}

export function PriorityField(props: Binding & { hint?: string }) {
  return <Choice label="Priority" options={PRIORITIES.map((name) => [name, labelOf(name)])} {...props} />;
}

/** Up to the ceiling. */
export function PermissionsField(binding: Binding) {
  const levels = LEVELS.slice(0, LEVELS.indexOf(useMe().ceiling) + 1);
  return <Choice label="Permissions" options={levels.map((name) => [name, labelOf(name)])} {...binding} />;
}
