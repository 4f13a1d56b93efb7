import { MessageSquare, Replace } from "lucide-preact";
import { ALL } from "../../board/model/post.ts";
import { PRIORITIES } from "../../board/model/task.ts";
import type { Shape } from "../../results/named.ts";
import { pathOf, postWithKey } from "../data/api.ts";
import { idsOf, linesOf, unlessEmpty, useDraft } from "../data/drafts.ts";
import { useHomeProject } from "../data/scope.ts";
import { Check, Choice, PriorityField, ProjectField, RecipientField, TextField } from "../parts/fields.tsx";
import { Folded, FormDialog, Opener } from "../parts/form.tsx";
import { labelOf } from "../parts/format.ts";

type Guidance = Shape<"Guidance">;

const EFFECTS: Record<string, string> = {
  urgent: "It wakes an idle session.",
  blocker: "It also stops done and review until it is acknowledged.",
};

export function NewGuidance() {
  return (
    <Opener label="New guidance" isPrimary>
      {(close) => <GuidanceForm onClose={close} />}
    </Opener>
  );
}

export function ReplaceGuidance({ old }: { old: Guidance }) {
  return (
    <Opener label="Replace" icon={Replace}>
      {(close) => <GuidanceForm old={old} onClose={close} />}
    </Opener>
  );
}

function GuidanceForm({ old, onClose }: { old?: Guidance; onClose(): void }) {
  const home = useHomeProject();
  const { values, bind, clear } = useDraft(`new guidance ${old?.id ?? ""}`, {
    ...{ to: "", priority: "", withdraw: "", replyTo: "", wake: "yes" },
    directive: old?.directive ?? "",
    questions: old?.questions.join("\n") ?? "",
    approvals: old?.approvals.join("\n") ?? "",
    replaces: old?.id ?? "",
    project: old ? (old.project ?? "") : home,
  });
  // What is left unset is for the server to take from the guidance or the blocker that this follows.
  const [to, priority] = values.replyTo.trim()
    ? ["The blocker's author", "Urgent, as a reply"]
    : values.replaces.trim()
      ? ["As the one it replaces", "As the one it replaces"]
      : ["All agents", "Normal"];
  const follows = to !== "All agents";
  const levels = PRIORITIES.filter((level) => follows || level !== "normal" || values.priority === level);
  const everybody: [string, string][] = follows || values.to === ALL ? [[ALL, "All agents"]] : [];

  async function submit(): Promise<string> {
    const sent = await postWithKey<Guidance>(pathOf("guidance", { project: values.project }), {
      directive: unlessEmpty(values.directive),
      to: unlessEmpty(values.to),
      priority: unlessEmpty(values.priority),
      replyTo: unlessEmpty(values.replyTo),
      replaces: idsOf(values.replaces),
      withdraw: idsOf(values.withdraw),
      questions: linesOf(values.questions),
      approvals: linesOf(values.approvals),
      wake: values.wake === "yes",
    });
    clear();
    return values.directive.trim() ? `Guidance ${sent.id} is sent to ${sent.to}.` : "That guidance is withdrawn.";
  }

  return (
    <FormDialog
      title={old ? `Replace guidance ${old.id}` : "New guidance"}
      verb="Send guidance"
      submit={submit}
      onClose={onClose}
    >
      <TextField
        label="Directive"
        required={!values.withdraw.trim()}
        rows={4}
        placeholder="What to do, or not to do"
        {...bind("directive")}
      />
      <div class="columns">
        <RecipientField label="To" unset={["", to]} more={everybody} {...bind("to")} />
        <ProjectField {...bind("project")} />
        <Choice
          label="Priority"
          hint={EFFECTS[values.priority]}
          options={[["", priority], ...levels.map((level): [string, string] => [level, labelOf(level)])]}
          {...bind("priority")}
        />
        <TextField label="Replaces" placeholder="Ids of older guidance" {...bind("replaces")} />
      </div>
      <TextField label="Questions" hint="One a line, to be answered in a checkpoint." rows={2} {...bind("questions")} />
      <TextField
        label="Approved actions"
        hint="One a line. They grant no permission."
        rows={2}
        {...bind("approvals")}
      />
      <Folded title="More options">
        <div class="columns">
          <TextField label="Withdraws" placeholder="Ids of older guidance" {...bind("withdraw")} />
          <TextField label="In reply to" placeholder="The id of a blocker" {...bind("replyTo")} />
        </div>
        <Check label="Above normal, wake an idle session" {...bind("wake")} />
      </Folded>
    </FormDialog>
  );
}

export function NewMessage() {
  return (
    <Opener label="New message" icon={MessageSquare}>
      {(close) => <MessageForm onClose={close} />}
    </Opener>
  );
}

function MessageForm({ onClose }: { onClose(): void }) {
  const { values, bind, clear } = useDraft("new message", {
    ...{ body: "", to: ALL, priority: "normal", wake: "yes" },
    project: useHomeProject(),
  });

  async function submit(): Promise<string> {
    const { project, to, body, priority } = values;
    await postWithKey(pathOf("messages", { project }), { to, body, priority, wake: values.wake === "yes" });
    clear();
    return `Your message is sent to ${to}.`;
  }

  return (
    <FormDialog title="New message" verb="Send message" submit={submit} onClose={onClose}>
      <TextField label="Message" required rows={4} hint="It needs no reply, and launches nobody." {...bind("body")} />
      <div class="columns">
        <RecipientField label="To" unset={[ALL, "All agents"]} {...bind("to")} />
        <ProjectField {...bind("project")} />
        <PriorityField {...bind("priority")} />
      </div>
      {values.priority !== "normal" && <Check label="Wake an idle session" {...bind("wake")} />}
    </FormDialog>
  );
}
