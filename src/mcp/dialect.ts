import type * as z from "zod";
import type { Dialect } from "../replies/reply.ts";
import type { Tool } from "./tool.ts";

interface Counterpart {
  tool: string;
  /** What the command's own words say. */
  fixed?: Record<string, string | true>;
  /** The argument that takes the words after the command. */
  words?: string;
  /** The flags whose argument goes by another name. */
  flags?: Record<string, string>;
}

/** Any other command is `bridge_` and its name, or an action of bridge_update. */
const COUNTERPARTS: Record<string, Counterpart[]> = {
  guide: [{ tool: "write_guidance", flags: { to: "target_agent" } }],
  guidance: [{ tool: "read_guidance" }, { tool: "bridge_inbox" }],
  "guidance ack": [
    { tool: "ack_guidance", words: "ids" },
    { tool: "bridge_update", fixed: { action: "ack" } },
  ],
  checkpoint: [{ tool: "write_checkpoint", flags: { answer: "answers" } }],
  checkpoints: [{ tool: "read_checkpoints" }],
  overview: [{ tool: "get_bridge_status" }],
  reset: [{ tool: "reset_bridge" }],
  constitution: [{ tool: "read_constitution" }, { tool: "check_section", words: "section" }],
  message: [{ tool: "send_message" }],
  messages: [{ tool: "check_messages" }],
  "memory list": [{ tool: "bridge_context" }],
  "project list": [{ tool: "bridge_project", fixed: { action: "list" } }],
  reserve: [{ tool: "bridge_reserve", words: "globs" }],
  unreserve: [{ tool: "bridge_reserve", fixed: { release: true }, words: "globs" }],
  runs: [{ tool: "list_runs" }],
  ps: [{ tool: "list_runs" }],
  "runs show": [{ tool: "check_run", words: "run_id" }],
  "runs wait": [{ tool: "wait_run", words: "run_id" }],
  quota: [{ tool: "check_quota", words: "agent" }],
  providers: [{ tool: "providers" }],
  "snapshot create": [{ tool: "create_snapshot" }],
  "snapshot list": [{ tool: "list_snapshots" }],
  "snapshot diff": [{ tool: "diff_snapshot", words: "id" }],
  "snapshot rollback": [{ tool: "rollback_snapshot", words: "id" }],
  "workflow show": [{ tool: "wait_workflow", words: "workflow_id" }],
  wake: [{ tool: "bridge_wake", words: "agent" }],
};

/** Restates our commands as calls of the tools on offer, since a model with MCP may have no shell. */
export function toolCalls(tools: Map<string, Tool>): Dialect {
  return (command) => {
    const [head = "", ...flags] = command.split(" --");
    const [, verb = "", ...rest] = head.split(" ");
    const isPair = Object.hasOwn(COUNTERPARTS, `${verb} ${rest[0]}`);
    const counterparts = COUNTERPARTS[isPair ? `${verb} ${rest.shift()}` : verb] ?? [
      { tool: `bridge_${verb.replaceAll("-", "_")}` },
      { tool: "bridge_update", fixed: { action: verb } },
    ];
    for (const counterpart of counterparts) {
      const input = tools.get(counterpart.tool)?.input;
      const json = input && argumentsFor(counterpart, input as Record<string, z.ZodType>, rest, flags);
      if (json) return json === "{}" ? counterpart.tool : `${counterpart.tool} ${json}`;
    }
    return command;
  };
}

/** Undefined if the tool cannot say all that the command does. */
function argumentsFor(
  { fixed = {}, words: wordsGoTo = "task_id", flags: renamed = {} }: Counterpart,
  input: Record<string, z.ZodType>,
  words: string[],
  flags: string[],
): string | undefined {
  const given = Object.entries(fixed).map(([name, value]): [string, string[]] => [name, value === true ? [] : [value]]);
  if (words.length > 0) given.push([wordsGoTo, words]);
  for (const [flag = "", ...values] of flags.map((text) => text.split(" "))) {
    given.push([renamed[flag] ?? flag.replaceAll("-", "_"), values]);
  }
  const args = given.map(([name, values]) => {
    const texts = values.map((value) => value.replace(/^["']|["']$/g, ""));
    const forms = texts.length === 0 ? [true] : texts.length > 1 ? [texts] : [texts[0], Number(texts[0]), texts];
    return [name, forms.find((form) => input[name]?.safeParse(form).success)];
  });
  return args.some(([, value]) => value === undefined) ? undefined : JSON.stringify(Object.fromEntries(args));
}
