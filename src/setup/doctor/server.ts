import { count } from "../../base/text.ts";
import { serverOf } from "../scripts.ts";
import { account, converse } from "./child.ts";
import type { Exam, ScratchBoard } from "./exam.ts";
import { failure, ok, REPAIR, type Result } from "./finding.ts";
import { listAt } from "./values.ts";

const CLIENT = {
  protocolVersion: "2025-06-18",
  capabilities: {},
  clientInfo: { name: "agentbridge-doctor", version: VERSION },
};

/** Starts the installed MCP command as a host would, and asks for its tools. */
export async function checkServer(toolsets: string, { cwd, env }: ScratchBoard, exam: Exam): Promise<Result> {
  const { command, args } = serverOf(exam.paths, ["mcp", "--toolsets", toolsets]);
  const outcome = await converse(
    { program: command, args, cwd, env },
    [
      { id: 1, method: "initialize", params: CLIENT },
      { method: "notifications/initialized" },
      { id: 2, method: "tools/list" },
    ],
    exam.signal,
  );
  const tools = listAt(outcome.results.get(2), "tools");
  if (tools.length > 0) return ok(`The installed command offers ${count(tools.length, "tool")}.`);
  return failure(`\`${[command, ...args].join(" ")}\` offered no tools. It ${account(outcome)}`, REPAIR);
}
