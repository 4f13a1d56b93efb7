import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { BridgeError, messageOf } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import type { Context } from "../../context/context.ts";
import { withoutShim } from "../../runs/process/without-shim.ts";
import type { Call } from "../../verbs/verb.ts";
import { accountAddedReply, accountRemovedReply, accountsReply, accountUsedReply } from "./account-replies.ts";
import { addAccount, listAccounts, loginCommand, removeAccount, useAccount } from "./accounts.ts";

interface Named {
  agent: string;
  name: string;
}

export async function list(context: Context, { agent }: { agent?: string }) {
  return accountsReply(listAccounts(context, agent));
}

export async function use(context: Context, { agent, name }: Named) {
  return accountUsedReply(await useAccount(context, agent, name));
}

export async function remove(context: Context, { agent, name, force }: Named & { force?: boolean }) {
  return accountRemovedReply(await removeAccount(context, agent, name, force));
}

export async function add(context: Context, request: Named & { login: boolean; more?: string[] }, { wantsData }: Call) {
  const { agent, name, login, more = [] } = request;
  if (!login && more.length > 0)
    throw badInput("With --no-login, there is no login to give arguments to.", "Leave it or them out.");
  const account = addAccount(context, agent, name);
  // A login asks questions, unless its arguments say otherwise.
  const logsIn = login && (isatty(0) || more.length > 0);
  if (logsIn) logIn(context, agent, account.name, more, wantsData);
  return accountAddedReply(account, agent.toLowerCase(), logsIn);
}

function logIn(context: Context, agent: string, name: string, more: string[], isJson: boolean | undefined): void {
  const { program, args, cwd, env } = withoutShim(loginCommand(context, agent, name, more));
  const { status, signal, error } = spawn.sync(program, args, { cwd, env, stdio: [0, isJson ? 2 : 1, 2] });
  if (status === 0) return;
  const ending = error ? `could not start (${messageOf(error)})` : `ended with ${signal ?? `code ${status}`}`;
  throw new BridgeError(
    "NOT_LOGGED_IN",
    `The login of ${agent} ${ending}. The account's folder is kept.`,
    "Repeat the command to try again.",
  );
}
