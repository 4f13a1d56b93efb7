import * as z from "zod";
import { SEARCH_KINDS } from "../../board/search-kinds.ts";
import { STATUSES } from "../../board/task.ts";
import { activity } from "../../operations/activity.ts";
import { situationOf } from "../../operations/bridge.ts";
import { lanes } from "../../operations/lanes.ts";
import { needs } from "../../operations/needs.ts";
import { listProjects } from "../../operations/projects.ts";
import { providers } from "../../operations/providers.ts";
import { inbox } from "../../operations/read.ts";
import { agents } from "../../operations/roster.ts";
import { wake } from "../../operations/wake.ts";
import { activityReply } from "../../present/activity.ts";
import { wakeReply } from "../../present/delivery.ts";
import { inboxReply } from "../../present/lists.ts";
import { needsJson } from "../../present/needs.ts";
import { providersReply } from "../../present/run-lists.ts";
import { searchReply } from "../../present/search.ts";
import { taskSummaryJson } from "../../present/task-json.ts";
import { agentsReply } from "../../present/team.ts";
import { all, limit, since, text, yes } from "../input.ts";
import { route } from "../route.ts";
import * as shapes from "../shapes.ts";

export const OVERVIEW_ROUTES = [
  route({
    at: "GET /api/me",
    summary: "Who and where the caller is, and the projects",
    query: { all },
    reply: shapes.Me,
    run: ({ bridge }) => ({
      name: bridge.caller.actor.name,
      project: situationOf({ ...bridge, isEverywhere: false }).project,
      readOnly: bridge.isReadOnly === true,
      ceiling: bridge.config.ceiling,
      context: bridge.config.context,
      version: VERSION,
      projects: listProjects(bridge).map(({ name, root, open }) => ({ name, root, open })),
    }),
  }),
  route({
    at: "GET /api/needs",
    summary: "What needs the person: questions, approvals, blockers and stalled deliveries",
    query: { all, limit },
    reply: shapes.Needs,
    run: async ({ bridge, query }) => needsJson(await needs(bridge), bridge, query.limit),
  }),
  route({
    at: "GET /api/inbox",
    summary:
      "What the caller has to act on, or has not seen. That is its receipt, but for a failure that waits for the person",
    query: { all, limit },
    reply: z.looseObject({ tasks: z.array(shapes.Task.extend({ reason: z.string() }).loose()), total: z.int() }),
    run: async ({ bridge, query }) => inboxReply(await inbox(bridge, query.limit), bridge).json(),
  }),
  route({
    at: "GET /api/board",
    summary: "The first tasks in each state",
    query: { all, limit: limit.default(50) },
    reply: shapes.Board,
    async run({ bridge, query }) {
      const shown = [];
      for (const { status, tasks } of lanes(bridge)) {
        const first = [];
        for (const task of tasks.slice(0, query.limit)) first.push(await taskSummaryJson(task, bridge));
        shown.push({ status, total: tasks.length, tasks: first });
      }
      return { lanes: shown };
    },
  }),
  route({
    at: "GET /api/activity",
    summary: "What has happened, oldest first",
    query: { all, since, limit: limit.default(100) },
    reply: shapes.Activities,
    run: async ({ bridge, query }) => activityReply(await activity(bridge, { ...query, all: false })).json(),
  }),
  route({
    at: "GET /api/search",
    summary: "The tasks and posts that have all the words",
    query: {
      ...{ q: z.string(), phrase: yes, all, from: text, to: text, since, limit },
      ...{ kind: z.enum(SEARCH_KINDS).optional(), status: z.enum(STATUSES).optional() },
    },
    reply: shapes.Hits,
    run: async ({ bridge, query }) => (await searchReply(bridge, { ...query, query: query.q })).json(),
  }),
  route({
    at: "GET /api/agents",
    summary: "The team, with each agent's presence",
    query: { all },
    reply: shapes.Agents,
    run: async ({ bridge }) => agentsReply(await agents(bridge)).json(),
  }),
  route({
    at: "POST /api/agents/{name}/wake",
    summary: "Deliver again all that waits for an agent",
    query: { all },
    reply: shapes.Tasks.extend({ agent: z.string() }),
    run: async ({ bridge, name }) => wakeReply(await wake(bridge, name), bridge).json(),
  }),
  route({
    at: "GET /api/providers",
    summary: "The agents that can be asked, and what each cannot do",
    query: { all },
    reply: shapes.Providers,
    run: async ({ bridge }) => providersReply(await providers(bridge)).json(),
  }),
];
