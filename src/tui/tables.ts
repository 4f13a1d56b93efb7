// The operations' results as rows.

import { HUMAN } from "../base/names.ts";
import { firstFew, oneLine, startOf } from "../base/text.ts";
import { type ContextSize, percentOf, type Thresholds } from "../board/model/meters.ts";
import { type Carrier, isPost } from "../board/model/post.ts";
import { type Run, tasksOfRun } from "../board/model/run.ts";
import type { Status, Task } from "../board/model/task.ts";
import { type Condition, conditionOf } from "../board/tasks/condition.ts";
import { type Finding, lastChanged } from "../board/tasks/search.ts";
import type { Activity } from "../features/history/activity.ts";
import { activityLine } from "../features/history/activity-reply.ts";
import type { Need } from "../features/needs/needs.ts";
import { isWindow } from "../features/needs/windows.ts";
import { runStatusCell } from "../features/runs/run-replies.ts";
import type { Lane } from "../features/tasks/lanes.ts";
import type { Teammate } from "../features/team/roster.ts";
import { route } from "../replies/cells.ts";
import { pressureCell } from "../replies/pressure.ts";
import { ago, bold, plain, quiet, type Span } from "./parts/lines.ts";
import type { Heading, Row, Table, Target } from "./parts/list.ts";

/** In the order of the list: what waits for a reply comes before a queue that may be long. */
export const STATES: Record<Status, Span> = {
  input_required: { text: "Needs an answer", tone: "attention" },
  review_requested: { text: "In review", tone: "attention" },
  working: { text: "Working", tone: "busy" },
  checking: { text: "Checking", tone: "busy" },
  landing: { text: "Landing", tone: "busy" },
  changes_requested: { text: "Changes requested", tone: "attention" },
  pending: { text: "Pending" },
  failed: { text: "Failed", tone: "bad" },
  completed: { text: "Completed", tone: "good" },
  canceled: { text: "Canceled", tone: "quiet" },
};

const CONDITIONS: Record<Condition, Span> = {
  held: { text: "Held", tone: "bad" },
  ready_to_land: { text: "Ready to land", tone: "attention" },
  paused: { text: "Paused", tone: "attention" },
  undone: quiet("Undone"),
  skipped: quiet("Skipped"),
  excused: { text: "Failed, optional", tone: "bad" },
};

export function stateOf(task: Task): Span {
  const condition = conditionOf(task);
  return condition ? CONDITIONS[condition] : STATES[task.status];
}

const NEED_TONES: Record<Need["kind"], Span["tone"]> = {
  permission: "attention",
  window: "attention",
  paused: "attention",
  denied: "bad",
  question: "attention",
  approval: "good",
  blocker: "bad",
  stalled: "bad",
  failure: "bad",
  task: "busy",
  message: "busy",
};

const targetOf = (item: Carrier): Target => ({ kind: isPost(item) ? "post" : "task", id: item.id });
const itemRow = (item: Carrier, cells: Row["cells"]): Row => ({ key: item.id, target: targetOf(item), cells });
const titleOf = (item: Carrier) => oneLine(isPost(item) ? startOf(item.body) : item.subject);
const urgency = ({ priority }: Carrier) => (priority === "normal" ? "" : priority === "urgent" ? "! " : "!! ");

export function group({ text, tone }: Span, rows: Row[], archived = 0): (Row | Heading)[] {
  const amount = archived > 0 ? ` ${rows.length + archived}, ${archived} of them archived` : ` ${rows.length}`;
  const archive = { key: `archive ${text}`, cells: () => [quiet(""), quiet("/ searches the archive")] };
  const all = rows.length === 0 && archived > 0 ? [archive] : rows;
  return all.length > 0 ? [{ heading: [bold(text, tone), quiet(amount)] }, ...all] : [];
}

/** How a row names its project. */
export type Place = (project: string | null) => Span;

export function needsTable(needs: Need[], place: Place): Table {
  const rowOf = ({ kind, item, cause, others, text, by, at, waitingFor, isYours }: Need): Row => {
    const cells = (id: string, title: string) => [
      { text: kind, tone: isYours ? NEED_TONES[kind] : "quiet" },
      quiet(id),
      plain(title),
      plain(waitingFor === HUMAN ? by : `${by} → ${waitingFor ?? "anyone"}`),
      place(item.project),
      quiet(ago(at)),
    ];
    if (isWindow(item))
      return {
        key: item.id,
        target: { kind: "agent", id: by },
        cells: () => cells("", `${item.subject}: answer it there`),
      };
    const title = () => (isPost(item) || kind === "question" ? oneLine(startOf(text)) : titleOf(item));
    const id = others.length > 0 ? `${item.id} +${others.length}` : item.id;
    // The next question, round or request is another row, so a key that was meant for this one does not hit it.
    return { key: cause, target: { ...targetOf(item), cause }, cells: () => cells(id, urgency(item) + title()) };
  };
  return {
    rows: [
      ...needs.filter(({ isYours }) => isYours).map(rowOf),
      ...group(quiet("Between agents; you may step in"), needs.filter(({ isYours }) => !isYours).map(rowOf)),
    ],
    main: 2,
    spare: [4, 5, 3],
    empty: "Nothing needs you: no question, approval, blocker or stalled delivery.",
  };
}

export function tasksTable(lanes: Lane[], place: Place): Table {
  const laneOf = (status: string) => lanes.find((lane) => lane.status === status);
  const noteOf = (task: Task) =>
    conditionOf(task)
      ? stateOf(task)
      : quiet(task.held ? `after ${firstFew(task.unmet ?? [], 2, ({ taskId }) => taskId)}` : "");
  const rowsOf = (status: string) =>
    (laneOf(status)?.tasks ?? []).map((task) =>
      itemRow(task, () => [
        quiet(task.id),
        plain(urgency(task) + titleOf(task)),
        noteOf(task),
        plain(route(task)),
        place(task.project),
        quiet(ago(task.updatedAt)),
      ]),
    );
  return {
    rows: Object.entries(STATES).flatMap(([status, title]) => group(title, rowsOf(status), laneOf(status)?.archived)),
    main: 1,
    spare: [4, 5, 3, 2],
    empty: "No tasks yet.",
  };
}

const PRESENCE = { busy: "busy", idle: "good", active: "good", away: "quiet" } as const;

/** The tables have no header, so it names itself. */
export function contextSpan(context: ContextSize | undefined, thresholds: Thresholds): Span {
  const cell = pressureCell(context, thresholds);
  return context ? { ...cell, text: `ctx ${cell.text}` } : quiet("");
}

function fullest(sessions: Teammate["sessions"]): ContextSize | undefined {
  const contexts = sessions.flatMap(({ context }) => context ?? []);
  return contexts.sort((a, b) => (percentOf(b) ?? -1) - (percentOf(a) ?? -1))[0];
}

export function agentsTable(team: Teammate[], thresholds: Thresholds): Table {
  const rowOf = ({ name, state, seenAt, working, waiting, sessions }: Teammate): Row => ({
    key: name,
    target: { kind: "agent", id: name },
    cells: () => [
      plain(name),
      { text: `${state === "away" ? "○" : "●"} ${state}`, tone: PRESENCE[state] },
      plain(
        [working.length > 0 ? `on ${firstFew(working, 3)}` : [], waiting ? `${waiting} waiting` : []].flat().join(", "),
      ),
      contextSpan(fullest(sessions), thresholds),
      quiet(seenAt ? ago(seenAt) : ""),
    ],
  });
  const agents = team.filter(({ name }) => name !== HUMAN);
  const present = agents.toSorted((a, b) => Number(a.state === "away") - Number(b.state === "away"));
  return { rows: present.map(rowOf), main: 2, spare: [4, 3], empty: "Nobody has joined yet." };
}

export function runsTable(live: Run[], past: Run[], place: Place, thresholds: Thresholds): Table {
  const rowOf = (run: Run): Row => ({
    key: run.id,
    target: { kind: "run", id: run.id },
    cells: () => [
      quiet(run.id),
      plain(run.agent),
      runStatus(run),
      plain(oneLine(run.job?.subject ?? `woken for task ${firstFew(tasksOfRun(run), 3)}`)),
      contextSpan(run.context, thresholds),
      place(run.project),
      quiet(ago(run.end?.at ?? run.createdAt ?? "")),
    ],
  });
  return {
    rows: [...live.map(rowOf), ...group(quiet("Ended"), past.map(rowOf))],
    main: 3,
    spare: [5, 6, 2, 4],
    empty: "No agent is running headless.",
  };
}

export function runStatus(run: Run): Span {
  const cell = runStatusCell(run);
  return typeof cell === "string" ? plain(cell) : cell;
}

/** Newest first. */
export function activityTable(entries: Activity[]): Table {
  const rows = entries.toReversed().map((entry, index, all): Row => {
    const item = entry.task ?? entry.post;
    return {
      key: `${entry.seq}.${index - all.findIndex(({ seq }) => seq === entry.seq)}`,
      target: item && targetOf(item),
      cells: () => [quiet(ago(entry.at)), plain(activityLine(entry).slice(entry.at.length + 1))],
    };
  });
  return { rows, main: 1, spare: [], empty: "Nothing has happened in the last week." };
}

export function searchTable(findings: Finding[], query: string, place: Place): Table {
  const rowOf = (finding: Finding) => {
    const { item, field, snippet } = finding;
    return itemRow(item, () => [
      quiet(item.id),
      isPost(item) ? plain(item.kind) : stateOf(item),
      plain(isPost(item) || field === "subject" ? oneLine(snippet) : `${titleOf(item)} · ${oneLine(snippet)}`),
      place(item.project),
      quiet(ago(lastChanged(item))),
    ]);
  };
  return { rows: findings.map(rowOf), main: 2, spare: [3, 4, 1], empty: `Nothing has the words: ${query}` };
}
