import { Check, CheckCheck, Clock, Compass, Flag, OctagonAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { pathOf, post } from "../data/api.ts";
import { link } from "../data/route.ts";
import { useList } from "../data/scope.ts";
import { Deed, Segments } from "../parts/form.tsx";
import { labelOf } from "../parts/format.ts";
import { ProjectTag, Reference, Who } from "../parts/names.tsx";
import { Await, Empty, Facts, More, Page, Section } from "../parts/page.tsx";
import { Badge, Priority } from "../parts/status.tsx";
import { Age, Prose, Words } from "../parts/text.tsx";
import { NewGuidance, ReplaceGuidance } from "./new-post.tsx";

const STEP = 20;
const RECEIPTS = {
  queued: { icon: Clock, tone: "amber", words: "has not had it" },
  told: { icon: Check, tone: "gray", words: "told" },
  seen: { icon: Check, tone: "blue", words: "has seen it" },
  acknowledged: { icon: CheckCheck, tone: "green", words: "acknowledged" },
} as const;

export function GuidanceView() {
  const [closed, setClosed] = useState(false);
  const [limit, setLimit] = useState(STEP);
  const directives = useList<Shape<"GuidanceList">>("guidance", { limit, closed });
  const reports = useList<Shape<"Checkpoints">>("checkpoints", { limit, closed });
  const showMore = () => setLimit(limit + STEP);
  const tools = (
    <>
      <Segments
        label="Which to show"
        options={[
          [false, "Current"],
          [true, "With closed"],
        ]}
        value={closed}
        onChange={setClosed}
      />
      <NewGuidance />
    </>
  );
  return (
    <Page title="Guidance" tools={tools}>
      <div class="split even">
        <Await on={directives}>
          {({ guidance, total }) => (
            <Section title="Directives" total={total}>
              {total === 0 && (
                <Empty
                  icon={Compass}
                  title="No guidance stands"
                  command='agentbridge guide --directive "Fix the parser first"'
                >
                  A directive reaches agents in the middle of their work, and you see who has acknowledged it.
                </Empty>
              )}
              {guidance.toReversed().map((item) => (
                <Directive key={item.id} item={item} />
              ))}
              <More when={total > guidance.length} onClick={showMore} />
            </Section>
          )}
        </Await>
        <Await on={reports}>
          {({ checkpoints, total }) => (
            <Section title="Checkpoints" total={total}>
              {total === 0 && (
                <Empty icon={Flag} title="No checkpoints yet" command='agentbridge checkpoint --summary "Tests pass"'>
                  An agent says where it stands, what is next and what blocks it with:
                </Empty>
              )}
              {checkpoints.toReversed().map((item) => (
                <Checkpoint key={item.id} item={item} />
              ))}
              <More when={total > checkpoints.length} onClick={showMore} />
            </Section>
          )}
        </Await>
      </div>
    </Page>
  );
}

export function Directive({ item }: { item: Shape<"Guidance"> }) {
  const { id, from, to, project, priority, directive, questions, approvals, replaces, recipients, closed } = item;

  async function withdraw(): Promise<string> {
    await post(pathOf(["guidance", id, "withdraw"], { project }));
    return `Guidance ${id} is withdrawn.`;
  }

  return (
    <article class="card padded lines">
      <div class="row meta">
        <Who name={from} /> to {to === "all" ? "all agents" : <Who name={to} />}
        <a href={link("posts", id)}>#{id}</a>
        <ProjectTag name={project} />
        <Priority of={priority} />
        {closed && <Badge>{labelOf(closed.how)}</Badge>}
        <Age at={item.createdAt} />
      </div>
      <Prose of={directive} />
      <Facts
        of={{
          "In reply to": item.replyTo && <Prose of={item.replyTo.text} />,
          Questions: listed(questions),
          Approved: listed(approvals),
          Replaces: replaces.map((old) => `#${old}`).join(", "),
        }}
      />
      <Receipts of={recipients} />
      {!closed && (
        <div class="row">
          <ReplaceGuidance old={item} />
          <Deed label="Withdraw" work={withdraw} />
        </div>
      )}
    </article>
  );
}

export function Checkpoint({ item }: { item: Shape<"Checkpoint"> }) {
  const { id, from, project, summary, findings, next, blocker, answered, tags, task, flag, recipients, closed } = item;
  return (
    <article class="card padded lines">
      <div class="row meta">
        <Who name={from} />
        <a href={link("posts", id)}>#{id}</a>
        {task && <Reference to="task" id={task} />}
        <ProjectTag name={project} />
        {closed && <Badge>{labelOf(closed.how)}</Badge>}
        <Age at={item.createdAt} />
      </div>
      <Prose of={summary} />
      {blocker && (
        <div class="callout" data-tone="red">
          <OctagonAlert role="img" aria-label="Blocker" />
          <Prose of={blocker} />
        </div>
      )}
      <Facts
        of={{
          Findings: findings && <Prose of={findings} />,
          Next: next && <Prose of={next} />,
          Answers: listed(answered.map(({ question, answer }) => (question ? `${question}\n→ ${answer}` : answer))),
          Flagged: flag && <Words of={flag} />,
          Tags: tags.length > 0 && <Words of={tags.join(", ")} />,
        }}
      />
      <Receipts of={recipients} />
    </article>
  );
}

function listed(texts: string[]) {
  return texts.length > 0 && texts.map((text) => <Prose key={text} of={text} />);
}

export function Receipts({ of }: { of: Shape<"Guidance">["recipients"] }) {
  return (
    <ul class="row" aria-label="Recipients">
      {of.map(({ name, status }) => (
        <li key={name} class="row">
          <Badge {...RECEIPTS[status]}>
            <Words of={name} /> {RECEIPTS[status].words}
          </Badge>
        </li>
      ))}
    </ul>
  );
}
