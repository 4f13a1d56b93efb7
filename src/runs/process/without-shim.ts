import { delimiter } from "node:path";
import { readShim } from "../../platform/shim.ts";
import { findProgram, nodeProgram } from "../../settings/find-program.ts";
import type { CommandLine } from "./command-line.ts";

type Command = Pick<CommandLine, "program" | "args" | "env">;

/** Yarn's shim leads to a second one. */
const MAX_SHIMS = 2;

/** The command that a package manager's batch file would start. Any other stays as it is. */
export function withoutShim<Given extends Command>(command: Given, shimsLeft = MAX_SHIMS): Given {
  const shim = shimsLeft > 0 && readShim(command.program);
  if (!shim) return command;
  const { target, node, modules } = shim;
  const NODE_PATH = [modules, command.env.NODE_PATH].filter(Boolean).join(delimiter);
  const env = modules ? { ...command.env, NODE_PATH } : command.env;
  if (!node) return withoutShim({ ...command, program: target, env }, shimsLeft - 1);
  const program = node.own ?? findProgram("node.exe", env, "") ?? nodeProgram(env);
  return { ...command, program, args: [...node.options, target, ...command.args], env };
}
