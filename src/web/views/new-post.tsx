import { MessageSquare } from "lucide-preact";
import { pathOf, post } from "../data/api.ts";
import { idsOf, linesOf, useDraft } from "../data/drafts.ts";
import { useHomeProject } from "../data/scope.ts";
import { PriorityField, ProjectField, RecipientField, TextField } from "../parts/fields.tsx";
import { FormDialog, Opener } from "../parts/form.tsx";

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

function GuidanceForm({ onClose }: { onClose(): void }) {
  const { values, bind, clear } = useDraft("new guidance", {
    directive: "",
    to: "all",
    priority: "normal",
    questions: "",
    approvals: "",
    replaces: "",
    project: useHomeProject(),
  });

  async function submit(): Promise<string> {
    const { project, directive, to, priority } = values;
    await post(pathOf("guidance", { project }), {
      directive,
      to,
      priority,
      replaces: idsOf(values.replaces),
      questions: linesOf(values.questions),
      approvals: linesOf(values.approvals),
    });
    clear();
    return `Guidance is sent to ${to}.`;
  }

  return (
    <FormDialog title="New guidance" verb="Send guidance" submit={submit} onClose={onClose}>
      <TextField label="Directive" required rows={4} placeholder="What to do, or not to do" {...bind("directive")} />
      <div class="columns">
        <RecipientField label="To" unset={["all", "All agents"]} {...bind("to")} />
        <ProjectField {...bind("project")} />
        <PriorityField hint={EFFECTS[values.priority]} {...bind("priority")} />
        <TextField label="Replaces" placeholder="Ids of older guidance" {...bind("replaces")} />
      </div>
      <TextField label="Questions" hint="One a line, to be answered in a checkpoint." rows={2} {...bind("questions")} />
      <TextField
        label="Approved actions"
        hint="One a line. They grant no permission."
        rows={2}
        {...bind("approvals")}
      />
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
  const { values, bind, clear } = useDraft("new message", { body: "", to: "all", project: useHomeProject() });

  async function submit(): Promise<string> {
    const { project, to, body } = values;
    await post(pathOf("messages", { project }), { to, body });
    clear();
    return `Your message is sent to ${to}.`;
  }

  return (
    <FormDialog title="New message" verb="Send message" submit={submit} onClose={onClose}>
      <TextField label="Message" required rows={4} hint="It needs no reply, and launches nobody." {...bind("body")} />
      <div class="columns">
        <RecipientField label="To" unset={["all", "All agents"]} {...bind("to")} />
        <ProjectField {...bind("project")} />
      </div>
    </FormDialog>
  );
}
