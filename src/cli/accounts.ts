import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { BridgeError, messageOf } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import type { Context } from "../context/context.ts";
import {
  accountAddedReply,
  accountRemovedReply,
  accountsReply,
  accountUsedReply,
} from "../features/limits/account-replies.ts";
import { addAccount, listAccounts, loginCommand, removeAccount, useAccount } from "../features/limits/accounts.ts";
import type { Call } from "./command.ts";

export interface AccountOptions {
  login: boolean;
  force?: boolean;
}

const FORMS: Record<string, string> = {
  list: "list [AGENT]",
  add: "add AGENT NAME [--no-login | -- ARGUMENTS]",
  use: "use AGENT NAME",
  remove: "remove AGENT NAME [--force]",
};

export function runAccount({ args: [action = "list", agent, name, ...rest], options, answer }: Call<AccountOptions>) {
  const more = rest.flat().filter((word) => word !== undefined);
  const isStray =
    (options.force && action !== "remove") ||
    (action === "add" ? !options.login && more.length > 0 : !options.login || more.length > 0);
  if (action === "list" && name === undefined && !isStray)
    return answer(async (context) => accountsReply(listAccounts(context, agent)));
  if (action === "list" || agent === undefined || name === undefined || isStray)
    throw badInput(`That is not what account ${action} takes.`, `Run \`agentbridge account ${FORMS[action]}\`.`);
  if (action === "use") return answer(async (context) => accountUsedReply(await useAccount(context, agent, name)));
  if (action === "remove")
    return answer(async (context) => accountRemovedReply(await removeAccount(context, agent, name, options.force)));
  return answer(async (context) => {
    const account = addAccount(context, agent, name);
    // A login asks questions, unless its arguments say otherwise.
    const logsIn = options.login && (isatty(0) || more.length > 0);
    if (logsIn) logIn(context, agent, account.name, more, options.json);
    return accountAddedReply(account, agent.toLowerCase(), logsIn);
  });
}

function logIn(context: Context, agent: string, name: string, more: string[], isJson: boolean | undefined): void {
  const { program, args, cwd, env } = loginCommand(context, agent, name, more);
  const { status, signal, error } = spawn.sync(program, args, { cwd, env, stdio: [0, isJson ? 2 : 1, 2] });
  if (status === 0) return;
  const ending = error ? `could not start (${messageOf(error)})` : `ended with ${signal ?? `code ${status}`}`;
  throw new BridgeError(
    "NOT_LOGGED_IN",
    `The login of ${agent} ${ending}. The account's folder is kept.`,
    "Repeat the command to try again.",
  );
}
