import { CircleQuestionMark, CircleX, Eye, ListTodo, MessageSquare, OctagonAlert, Unplug } from "lucide-preact";
import { useId } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { useDraft } from "../data/drafts.ts";
import { link } from "../data/route.ts";
import { Composer, replyKey } from "../parts/composer.tsx";
import { labelOf } from "../parts/format.ts";
import { ProjectTag, Reference, Who } from "../parts/names.tsx";
import { Badge, type Icon, Priority, type Tone } from "../parts/status.tsx";
import { Age, Prose, Words } from "../parts/text.tsx";

type Need = Shape<"Need">;

const KINDS: Record<Need["kind"], { icon: Icon; tone: Tone; prompt?: string; isPost?: boolean }> = {
  permission: { icon: CircleQuestionMark, tone: "amber" },
  window: { icon: CircleQuestionMark, tone: "amber" },
  denied: { icon: OctagonAlert, tone: "red" },
  question: { icon: CircleQuestionMark, tone: "amber", prompt: "Your answer" },
  approval: { icon: Eye, tone: "violet", prompt: "A note, or what has to change" },
  blocker: { icon: OctagonAlert, tone: "red", prompt: "How to go on", isPost: true },
  stalled: { icon: Unplug, tone: "red" },
  failure: { icon: CircleX, tone: "red" },
  task: { icon: ListTodo, tone: "blue", prompt: "The result" },
  message: { icon: MessageSquare, tone: "gray", prompt: "Your reply", isPost: true },
};

export function NeedCard({ need }: { need: Need }) {
  const { id, kind, subject, isYours, workflowId } = need;
  const { icon, tone, prompt, isPost } = KINDS[kind];
  const isTask = !isPost && kind !== "window";
  const heading = useId();
  const steps: Record<string, string> = { claim: "claimAndFinish", dismiss: isPost ? "dismiss" : "dismissFailure" };
  const actions = need.actions.map((action) => steps[action] ?? action);
  const title = <Words of={kind === "message" ? `From ${need.by}` : subject} />;
  return (
    <article class={isYours ? "card need" : "card need others"} aria-labelledby={heading}>
      <header>
        <Badge tone={isYours ? tone : "gray"} icon={icon}>
          {labelOf(kind)}
        </Badge>
        <h3 id={heading}>{isTask ? <a href={link("tasks", id)}>{title}</a> : title}</h3>
        {need.priority !== kind && <Priority of={need.priority} />}
      </header>
      <Prose of={need.text} />
      <div class="row meta">
        <Who name={need.by} />
        {(!isYours || kind === "stalled") && (
          <>
            waits for <Who name={need.waitingFor} />
          </>
        )}
        {isTask && <span>#{id}</span>}
        {workflowId && <Reference to="workflow" id={workflowId} />}
        <ProjectTag name={need.project} />
        <Age at={need.at} />
      </div>
      <Composer subject={need} actions={actions} prompt={prompt} />
    </article>
  );
}

export function UnsentReply({ need }: { need: Need }) {
  const draft = useDraft(replyKey(need.id), { body: "" });
  if (!draft.values.body) return null;
  return (
    <article class="card need others">
      <p role="status">
        “<Words of={need.subject} />” has left this list, and your reply was not sent.
      </p>
      <textarea aria-label="Your unsent reply" readOnly value={draft.values.body} />
      <div class="row">
        {!KINDS[need.kind].isPost && (
          <a class="button" href={link("tasks", need.id)}>
            Go on in the task
          </a>
        )}
        <button type="button" class="button quiet" onClick={draft.clear}>
          Discard
        </button>
      </div>
    </article>
  );
}
