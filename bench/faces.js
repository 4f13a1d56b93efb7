import { dashboardTimes } from "./dashboard.js";
import { idleServerPercent, serverLoad } from "./server.js";
import { against, header, median, row } from "./table.js";
import { idleTuiPercent, tuiChanges, tuiFirstViews } from "./tui.js";

/** The terminal board and the dashboard. */
export async function printFaces(crowded) {
  const within = (limit, values) => against(limit, median(values), " ms", 0);
  const idle = (percent) => against(1, percent, "%");
  header("With 10,000 open tasks", "`tui`", "`ui`");
  const page = await dashboardTimes(crowded, 7);
  row("The first view", within(1000, await tuiFirstViews(crowded, 7)), within(1000, page.firstViews));
  row("From a commit until it shows", within(200, await tuiChanges(crowded, 14)), within(200, page.needs));
  row("The same on the board view", "", within(200, page.board));
  row("Idle CPU", ...(await Promise.all([idleTuiPercent(crowded), idleServerPercent(crowded)])).map(idle));
}

export async function printServer(usual) {
  header("`serve` under load", "Measured");
  const { perSecond, lost, megabytes, milliseconds } = await serverLoad(usual, 10);
  row("Requests answered in a second", perSecond.toFixed(0));
  row("Failed requests, and streams that missed an event", against(0, lost, "", 0));
  row("Peak memory", against(200, megabytes, " MB", 0));
  row("A request", `${median(milliseconds).toFixed(1)} ms`);
}
