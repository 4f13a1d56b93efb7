import { suggest } from "../../base/suggestion.ts";
import { quiet } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { NamedAccount } from "./accounts.ts";

export function accountsReply(accounts: NamedAccount[]): Reply {
  const table = {
    header: ["HOST", "ACCOUNT", "USED BY", "FOLDER"],
    rows: accounts.map((one) => [one.host, one.name, one.usedBy.join(", "), quiet(placeOf(one))]),
    plain: accounts.map((one) => {
      const users = one.usedBy.length > 0 ? `, used by ${one.usedBy.join(", ")}` : "";
      return `${one.host} ${one.name}: ${placeOf(one)}${users}`;
    }),
  };
  return {
    parts: [accounts.length > 0 ? table : "Every host uses its usual folder."],
    next: suggest("account add", ["AGENT", "NAME"]),
    json: () => ({ accounts: accounts.map(accountJson), total: accounts.length }),
  };
}

export function accountAddedReply(
  account: NamedAccount & { isNew: boolean },
  agent: string,
  hasLoggedIn: boolean,
): Reply {
  const { host, name, isNew } = account;
  return {
    parts: [
      `${isNew ? `Added the account ${name} of ${host}` : `${host} has the account ${name} already`}: ${placeOf(account)}`,
      ...(hasLoggedIn ? [] : ["No login was run. Repeat this in a terminal, or start the host with that variable."]),
    ],
    next: suggest("account use", [agent, name]),
    json: () => ({ account: accountJson(account), isNew, loginRan: hasLoggedIn }),
  };
}

export function accountUsedReply([agent, account]: [string, NamedAccount]): Reply {
  return {
    parts: [`From now on ${agent} is asked and woken under the account ${account.name}.`],
    next: suggest("ask", [agent, "Say hello"]),
    json: () => ({ agent, account: accountJson(account) }),
  };
}

export function accountRemovedReply({ host, name }: NamedAccount): Reply {
  return {
    parts: [`Removed the account ${name} of ${host}.`],
    next: suggest("account list"),
    json: () => ({ host, removed: name }),
  };
}

function placeOf({ folder, variable }: NamedAccount): string {
  return folder ? `${variable}=${folder}` : "its usual folder";
}

function accountJson({ host, name, folder, variable, usedBy }: NamedAccount) {
  return { host, name, folder: folder ?? null, variable, usedBy };
}
