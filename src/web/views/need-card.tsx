import {
  CirclePause,
  CircleQuestionMark,
  CircleX,
  Eye,
  ListTodo,
  MessageSquare,
  OctagonAlert,
  ShieldQuestionMark,
  Unplug,
} from "lucide-preact";
import { useId } from "preact/hooks";
import { count } from "../../base/text.ts";
import { withoutOutput } from "../../board/landing/wording.ts";
import type { Shape } from "../../results/named.ts";
import { useDraft } from "../data/drafts.ts";
import { link } from "../data/route.ts";
import { Composer, replyKey } from "../parts/composer.tsx";
import { labelOf } from "../parts/format.ts";
import { ChangeLink } from "../parts/landing.tsx";
import { ChangeBudget } from "../parts/limits.tsx";
import { Reference, Who } from "../parts/names.tsx";
import { stepsOf } from "../parts/need-steps.ts";
import { Place } from "../parts/place.tsx";
import { Exact, RequestCard } from "../parts/request-card.tsx";
import { Badge, type Icon, Priority, type Tone } from "../parts/status.tsx";
import { turnOf } from "../parts/steps.ts";
import { Age, Prose, Sentence, Words } from "../parts/text.tsx";

type Need = Shape<"Need">;

const KINDS: Record<Need["kind"], { icon: Icon; tone: Tone; prompt?: string; page?: string }> = {
  permission: { icon: ShieldQuestionMark, tone: "amber", page: "tasks" },
  window: { icon: CircleQuestionMark, tone: "amber" },
  denied: { icon: OctagonAlert, tone: "red", page: "tasks" },
  question: { icon: CircleQuestionMark, tone: "amber", prompt: "Your answer", page: "tasks" },
  approval: { icon: Eye, tone: "violet", prompt: "A note, or what has to change", page: "tasks" },
  paused: { icon: CirclePause, tone: "amber", page: "workflows" },
  blocker: { icon: OctagonAlert, tone: "red", prompt: "How to go on", page: "posts" },
  stalled: { icon: Unplug, tone: "red", page: "tasks" },
  failure: { icon: CircleX, tone: "red", page: "tasks" },
  task: { icon: ListTodo, tone: "blue", prompt: "The result", page: "tasks" },
  message: { icon: MessageSquare, tone: "gray", prompt: "Your reply", page: "posts" },
};

const MAX_LINKED = 12;

export function NeedCard({ need }: { need: Need }) {
  const { id, kind, subject, isYours, taskId, workflowId, others, request, limit } = need;
  const { icon, tone, prompt, page } = KINDS[kind];
  const heading = useId();
  const title = <Words of={kind === "message" ? `From ${need.by}` : subject} />;
  // A limit is as the person has set it, and no fault.
  const look = limit ? KINDS.paused : { icon, tone };
  return (
    <article class={isYours ? "card need" : "card need others"} aria-labelledby={heading}>
      <header>
        <Badge tone={isYours ? look.tone : "gray"} icon={look.icon}>
          {limit ? "Waiting" : labelOf(kind)}
        </Badge>
        <h3 id={heading}>
          {page ? <a href={link(page, id)}>{title}</a> : title}
          {others.length > 0 && <span class="total"> and {count(others.length, "more task")}</span>}
        </h3>
        {need.priority !== kind && <Priority of={need.priority} />}
      </header>
      <div class="row meta">
        <Who name={need.by} />
        {(!isYours || kind === "stalled") && need.waitingFor !== need.by && (
          <>
            waits for <Who name={need.waitingFor} />
          </>
        )}
        {page === "tasks" && <span>#{id}</span>}
        {page === "posts" && taskId && <Reference to="task" id={taskId} />}
        {workflowId && <Reference to="workflow" id={workflowId} />}
        <Place of={need} />
        <Age at={need.at} />
      </div>
      {request ? (
        <RequestCard taskId={id} request={request} />
      ) : (
        <>
          <Matter need={need} />
          <Composer
            subject={need}
            turn={turnOfNeed(need)}
            actions={need.actions}
            ownSteps={stepsOf(need)}
            prompt={prompt}
          />
        </>
      )}
    </article>
  );
}

/** What there is to read before acting, and the ways on that open something. */
function Matter({ need }: { need: Need }) {
  const { id, kind, text, isCut, others, commands, code, actions } = need;
  const { page } = KINDS[kind];
  return (
    <>
      {commands ? (
        <>
          <p class="prose">It has stopped before a command. Resuming it lets all of these run, outside any sandbox:</p>
          <Exact of={commands.join("\n")} />
        </>
      ) : kind === "stalled" ? (
        <p class="prose">
          <Sentence of={code ? withoutOutput(text) : text} />
        </p>
      ) : (
        <Prose of={text} />
      )}
      {isCut && page && (
        <a class="reference" href={link(page, id)}>
          Read all of it
        </a>
      )}
      {others.length > 0 && (
        <div class="row meta">
          It also holds up
          {others.slice(0, MAX_LINKED).map((other) => (
            <a key={other} class="other" href={link("tasks", other)}>
              #{other}
            </a>
          ))}
          {others.length > MAX_LINKED && `and ${others.length - MAX_LINKED} more`}
        </div>
      )}
      {code && (
        <div class="row">
          <ChangeLink id={id} isToReview />
          <span class="meta">{codeText(code)}</span>
        </div>
      )}
      {actions.includes("budget") && (
        <div class="row">
          <ChangeBudget taskId={id} isPrimary />
        </div>
      )}
    </>
  );
}

function codeText({ files, added, removed, check }: NonNullable<Need["code"]>): string {
  if (files === null) return "All that its workflow has changed so far";
  const lines = added === null ? "" : `, +${added} −${removed}`;
  return `${count(files, "file")}${lines} · ${check ? `its check ${check.replaceAll("_", " ")}` : "not checked"}`;
}

/** As the item's own page has it, so that a reply can be finished there. */
function turnOfNeed(need: Need): string | undefined {
  return need.request?.id ?? (KINDS[need.kind].page === "posts" ? undefined : turnOf(need));
}

export function draftKeyOf(need: Need): string {
  return replyKey(need.id, turnOfNeed(need));
}

export function UnsentReply({ need }: { need: Need }) {
  const draft = useDraft(draftKeyOf(need), { body: "" });
  const { page } = KINDS[need.kind];
  if (!draft.values.body) return null;
  return (
    <article class="card need others">
      <p role="status">
        The {need.kind} “<Words of={need.subject} />” has left this list, and your reply was not sent.
      </p>
      <textarea aria-label="Your unsent reply" readOnly value={draft.values.body} />
      <div class="row">
        {page && (
          <a class="button" href={link(page, need.id)}>
            See what became of it
          </a>
        )}
        <button type="button" class="button quiet" onClick={draft.clear}>
          Discard
        </button>
      </div>
    </article>
  );
}
