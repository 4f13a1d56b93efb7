import { AlarmClock, Bot } from "lucide-preact";
import { useState } from "preact/hooks";
import { count } from "../../base/text.ts";
import type { Shape } from "../../results/named.ts";
import { useResource } from "../data/resource.ts";
import { link } from "../data/route.ts";
import { useAgents, useList, useMe, useProject } from "../data/scope.ts";
import { Deed } from "../parts/form.tsx";
import { labelOf } from "../parts/format.ts";
import { Pressure, type Quota, QuotaWindows } from "../parts/meters.tsx";
import { Avatar, Reference } from "../parts/names.tsx";
import { Await, Empty, Facts, More, Page, Section } from "../parts/page.tsx";
import { Badge } from "../parts/status.tsx";
import { wake } from "../parts/steps.ts";
import { Age, Words } from "../parts/text.tsx";
import { NewMessage } from "./new-post.tsx";
import { teamOf } from "./team-strip.tsx";

const STEP = 30;
const TONES = { busy: "blue", idle: "green", active: "green", away: "gray" } as const;
const REACH = {
  hook: "its hooks",
  wake: "an idle wake",
  launch: "a headless run",
  notification: "a notification to you",
};

export function AgentsView() {
  const { name } = useMe();
  return (
    <Page title="Agents" tools={<NewMessage />}>
      <div class="split even">
        <Await on={useAgents()}>{({ agents }) => <Team agents={teamOf(agents, name)} />}</Await>
        <Feed />
      </div>
    </Page>
  );
}

function Team({ agents }: { agents: Shape<"Agent">[] }) {
  const quotas = useResource<Shape<"Quotas">>("quota", "time").data?.quotas;
  return (
    <Section title="Team" total={agents.length}>
      {agents.length === 0 && (
        <Empty icon={Bot} title="No agent has been seen yet" command="agentbridge setup">
          An agent joins when its first session starts. Connect those on this machine:
        </Empty>
      )}
      {agents.map((agent) => (
        <AgentCard key={agent.name} agent={agent} quota={quotas?.find((one) => one.agent === agent.name)} />
      ))}
    </Section>
  );
}

function AgentCard({ agent, quota }: { agent: Shape<"Agent">; quota?: Quota }) {
  const { name, state, seenAt, working, waiting, reach, skills, strengths, coordinates, sessions } = agent;
  const project = useProject();
  return (
    <article class="card padded lines agent">
      <header class="row">
        <Avatar name={name} state={state} />
        <h3 class="clip">
          <Words of={name} />
        </h3>
        <Badge tone={TONES[state]}>{labelOf(state)}</Badge>
        {coordinates && <Badge tone="violet">Coordinator</Badge>}
        <span class="grow" />
        {waiting > 0 && <Deed label="Wake" icon={AlarmClock} work={() => wake(name, { project, all: !project })} />}
      </header>
      <Facts
        of={{
          "Working on":
            working.length > 0 && working.slice(0, 10).map((id) => <Reference key={id} to="task" id={id} />),
          Waiting: waiting > 0 && count(waiting, "item"),
          Sessions: sessions.length > 0 && <Sessions of={sessions} />,
          Quota: (quota?.reader || quota?.coolUntil) && <QuotaWindows of={quota} />,
          "Reached by": labelOf(reach.map((way) => REACH[way]).join(", then ")) || "Its own look at its inbox",
          Skills: skills.length > 0 && <Words of={skills.join(", ")} />,
          Strengths: strengths && <Words of={strengths} />,
          "Last seen": seenAt ? <Age at={seenAt} /> : "Never",
        }}
      />
    </article>
  );
}

function Sessions({ of }: { of: Shape<"Agent">["sessions"] }) {
  return (
    <div>
      {of.map(({ id, state, project, context }) => (
        <div key={id}>
          <Words of={`${labelOf(state)}${project ? ` in ${project}` : ""}${context ? " · " : ""}`} />
          {context && <Pressure of={context} prefix="context " />}
        </div>
      ))}
    </div>
  );
}

function Feed() {
  const [limit, setLimit] = useState(STEP);
  return (
    <Section title="Activity">
      <Await on={useList<Shape<"Activities">>("activity", { limit })}>
        {({ entries, more }) => (
          <>
            {entries.length === 0 && <p class="hint">Nothing has happened yet.</p>}
            <ol class="feed">
              {entries.toReversed().map(({ seq, type, by, summary, task, post, at }) => (
                <li key={`${seq} ${type} ${task ?? post}`} class={task || post ? "linked" : undefined}>
                  <Avatar name={by} />
                  <a class="grow cover" href={task ? link("tasks", task) : post ? link("posts", post) : undefined}>
                    <strong>
                      <Words of={by} />
                    </strong>{" "}
                    <Words of={summary} />
                  </a>
                  <Age at={at} />
                </li>
              ))}
            </ol>
            <More when={more} onClick={() => setLimit(limit + STEP)} />
          </>
        )}
      </Await>
    </Section>
  );
}
