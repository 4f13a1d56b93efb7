import { arg } from "../../args/arg.ts";
import { everyProject, limit, since } from "../../args/common.ts";
import { STATUSES } from "../../board/model/task.ts";
import { SEARCH_KINDS } from "../../board/posts/search-kinds.ts";
import { RAW_LOG } from "../../capture/limits.ts";
import { Activities, Hits } from "../../results/history.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const activity = () => import("./activity-handlers.ts");

/** A host gives up on a tool call after a minute or so. */
const MAX_TOOL_LOOK_BACK = 200;

export const HISTORY_VERBS = [
  verb({
    name: "activity",
    summary: "What has happened, oldest first",
    args: {
      since,
      follow: arg.flag("go on printing; with --json, one object a line", { only: ["cli"] }),
      all: { ...everyProject, http: false },
      limit: { ...limit, http: { default: 100 } },
    },
    result: Activities,
    isReadOnly: true,
    cli: { heading: "Reading", examples: ["activity --since 2h", "activity --follow"] },
    mcp: {
      name: "bridge_activity",
      toolsets: ["team"],
      description: "What has happened in this project, oldest first. `all` adds the others.",
      project: true,
    },
    http: { at: "GET /api/activity", canSeeAll: true },
    run: lazy(activity, "listActivity"),
    inTerminal: lazy(activity, "printActivity"),
  }),
  verb({
    name: "search",
    summary: "Find words in tasks, guidance, checkpoints, messages, memory and the archive",
    args: {
      query: arg.text("an item must have them all; taken literally, in any letter case; also #ID or a name", {
        isRequired: true,
        isPhrase: true,
        placeholder: "words",
        http: { name: "q" },
      }),
      phrase: arg.flag("the words must stand together, in this order"),
      all: everyProject,
      kind: arg.choice(SEARCH_KINDS, "only items of this kind", { placeholder: "kind" }),
      status: arg.choice(STATUSES, "only tasks in this state", { placeholder: "status" }),
      from: arg.text("only what this name sent or wrote", { placeholder: "name" }),
      to: arg.text("only what is addressed to this name", { placeholder: "name" }),
      since: { ...since, help: "only what has changed within an age (30m, 2h, 7d) or since an ISO date" },
      limit,
    },
    words: ["query"],
    result: Hits,
    isReadOnly: true,
    cli: {
      heading: "Reading",
      examples: [
        "search upload retry",
        "search --phrase 'connection reset' --kind checkpoint --since 7d",
        "search --all -- --no-verify",
      ],
    },
    mcp: {
      name: "bridge_search",
      toolsets: ["team"],
      description:
        "Find tasks, guidance, checkpoints, messages and memory, archived ones too, that have all the words of `query`, " +
        "taken literally. `all` adds other projects.",
      project: true,
    },
    http: { at: "GET /api/search", summary: "The tasks and posts that have all the words" },
    run: lazy(() => import("./search-reply.ts"), "searchReply"),
  }),
  verb({
    name: "raw-log",
    summary: "What a terminal showed, from a capture made with script",
    args: {
      file: arg.text("a capture; by default those under rawLog.files in the settings"),
      lines: arg.number(`the last so many, up to ${RAW_LOG.maxLines} (default ${RAW_LOG.lines})`, { short: "n" }),
      filter: arg.text("only lines with this text, in any letter case; | separates alternatives", {
        hint: "Literal text; | separates alternatives",
      }),
      lookBack: arg.number(`read at most this much of the file's end (default ${RAW_LOG.lookBack})`, {
        placeholder: "mb",
        mcp: { most: MAX_TOOL_LOOK_BACK },
      }),
    },
    words: ["file"],
    isReadOnly: true,
    cli: {
      heading: "Guidance",
      examples: ["raw-log", "raw-log coder.log --lines 40", "raw-log --filter 'error|failed' --look-back 100"],
    },
    mcp: {
      name: "read_raw_log",
      toolsets: ["advisor"],
      description: "The last lines of an agent's captured terminal.",
      unlisted: ["look_back"],
    },
    run: lazy(() => import("./raw-log-reply.ts"), "rawLogReply"),
  }),
];
