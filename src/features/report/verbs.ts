import { everyProject, limit, since } from "../../args/common.ts";
import { Report } from "../../results/report.ts";
import { lazy, verb } from "../../verbs/verb.ts";

export const REPORT_VERBS = [
  verb({
    name: "report",
    summary: "What has landed, what has failed, and what waits for the person",
    args: {
      since,
      all: { ...everyProject, http: false },
      limit: {
        ...limit,
        help: "show at most this many of each kind (20 by default; JSON is whole)",
        only: ["cli", "mcp"],
      },
    },
    result: Report,
    isReadOnly: true,
    cli: {
      heading: "Reading",
      details: "It covers the last 24 hours or, if no work was handed out in those, the time since some last was.",
      examples: ["report", "report --since 7d --all"],
    },
    mcp: {
      name: "bridge_report",
      toolsets: ["team"],
      description: "What has landed, with size, check and cost; what has failed; what waits for the person.",
      project: true,
    },
    http: { at: "GET /api/report", canSeeAll: true },
    library: "report",
    run: lazy(() => import("./reply.ts"), "reportReply"),
  }),
];
