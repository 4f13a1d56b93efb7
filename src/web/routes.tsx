import {
  Bot,
  ChartColumn,
  Compass,
  FolderGit2,
  Gauge,
  Inbox,
  MapPinOff,
  ScrollText,
  SquareKanban,
  SquareTerminal,
  Workflow,
} from "lucide-preact";
import type { VNode } from "preact";
import { LimitsView } from "./pages/limits.tsx";
import { PostView } from "./pages/post.tsx";
import { ReportView } from "./pages/report.tsx";
import { WorktreesView } from "./pages/worktrees.tsx";
import { Empty, Page } from "./parts/page.tsx";
import { AgentsView } from "./views/agents.tsx";
import { BoardView } from "./views/board.tsx";
import { GuidanceView } from "./views/guidance.tsx";
import { NeedsView } from "./views/needs.tsx";
import { ReviewView } from "./views/review.tsx";
import { ChartsView } from "./views/runs/charts.tsx";
import { RunView } from "./views/runs/run.tsx";
import { RunsView } from "./views/runs/runs.tsx";
import { TaskView } from "./views/task.tsx";
import { EditorView } from "./views/workflows/editor.tsx";
import { WorkflowView } from "./views/workflows/workflow.tsx";
import { WorkflowsView } from "./views/workflows/workflows.tsx";

export const PLACES = [
  { path: "", title: "Needs you", icon: Inbox, View: NeedsView },
  { path: "board", title: "Board", icon: SquareKanban, View: BoardView },
  { path: "agents", title: "Agents", icon: Bot, View: AgentsView },
  { path: "guidance", title: "Guidance", icon: Compass, View: GuidanceView },
  { path: "runs", title: "Runs", icon: SquareTerminal, View: RunsView },
  { path: "charts", title: "Charts", icon: ChartColumn, View: ChartsView },
  { path: "workflows", title: "Workflows", icon: Workflow, View: WorkflowsView },
  { path: "report", title: "Report", icon: ScrollText, View: ReportView },
  { path: "limits", title: "Limits", icon: Gauge, View: LimitsView },
  { path: "worktrees", title: "Worktrees", icon: FolderGit2, View: WorktreesView },
];

interface Destination {
  /** The path of the place that the navigation marks. */
  under?: string;
  title: string;
  view: VNode;
}

export function destinationOf([path = "", id, part]: string[]): Destination {
  if (path === "tasks" && id && part === "review")
    return { under: "board", title: `Review of task ${id}`, view: <ReviewView id={id} /> };
  if (path === "tasks" && id) return { under: "board", title: `Task ${id}`, view: <TaskView id={id} /> };
  if (path === "posts" && id) return { title: `Post ${id}`, view: <PostView id={id} /> };
  if (path === "runs" && id) return { under: path, title: id, view: <RunView id={id} /> };
  if (path === "workflows" && id) return { under: path, title: `Workflow ${id}`, view: <WorkflowView id={id} /> };
  if (path === "editor") return { under: "workflows", title: id || "New workflow", view: <EditorView name={id} /> };
  const place = PLACES.find((place) => place.path === path);
  return place ? { under: path, title: place.title, view: <place.View /> } : { title: "Not found", view: <NotFound /> };
}

function NotFound() {
  return (
    <Page title="Not found">
      <Empty icon={MapPinOff} title="The dashboard has no such page">
        Go to <a href="#/">Needs you</a>.
      </Empty>
    </Page>
  );
}
