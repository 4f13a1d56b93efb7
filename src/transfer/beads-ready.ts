// Which issues beads would offer as work, by the rules of `bd ready`.

import { groupBy } from "../base/group-by.ts";
import { quoted } from "../base/text.ts";

export interface Issue {
  id: string;
  status?: string;
  closed_at?: string;
  issue_type?: string;
  defer_until?: string;
  dependencies?: { depends_on_id: string; type?: string }[];
  [field: string]: unknown;
}

/** Records that beads keeps for its own machinery. */
const NOT_WORK = ["agent", "gate", "merge-request", "message", "molecule", "rig", "role"];
const FLAGS = { pinned: "pinned", ephemeral: "ephemeral", is_template: "a template" };
const AT_WORK = ["in_progress", "hooked"];
const KNOWN_STATUSES = ["open", "closed", "blocked", "deferred", "pinned", ...AT_WORK];
/** Without a limit, a file that is one long line of parents would take quadratic time. */
const MAX_ANCESTORS = 100;

/** The flags that are set on it. */
export function flagsOf(issue: Issue): Record<string, true> | undefined {
  const set = Object.keys(FLAGS).filter((field) => issue[field] === true || issue[field] === 1);
  return set.length > 0 ? Object.fromEntries(set.map((field) => [field, true])) : undefined;
}

export function isKnownStatus(status: string): boolean {
  return KNOWN_STATUSES.includes(status);
}

/** A project may define statuses of its own. */
export function isClosed({ status = "open", closed_at }: Issue): boolean {
  return status === "closed" || (!isKnownStatus(status) && closed_at !== undefined);
}

export function isAtWork({ status = "" }: Issue): boolean {
  return AT_WORK.includes(status);
}

export class Readiness {
  readonly #byId: Map<string, Issue>;
  readonly #children: Map<string, { child: Issue }[]>;
  readonly #now: number;

  constructor(issues: Issue[], now: number) {
    this.#byId = new Map(issues.map((issue) => [issue.id, issue]));
    const links = issues.flatMap((child) => linked(child, "parent-child").map((parent) => ({ parent, child })));
    this.#children = groupBy(links, ({ parent }) => parent);
    this.#now = now;
  }

  /** The ids that it waits for. What holds a parent back holds its children back too. */
  waitsOf(issue: Issue): string[] {
    if (isClosed(issue)) return linked(issue, "blocks");
    const inherited = this.#ancestorsOf(issue).flatMap((ancestor) =>
      // An epic often waits for its own children, which must not then wait for each other.
      this.#ownWaits(ancestor).filter((id) => this.#isOpen(id) && !this.#descendsFrom(id, ancestor)),
    );
    return [...this.#ownWaits(issue), ...inherited];
  }

  /** Why an open issue is no work to take, if that is not because it waits. It completes "It was … in beads". */
  reasonToSetAside(issue: Issue): string | undefined {
    const { status = "open", issue_type: type = "" } = issue;
    if (NOT_WORK.includes(type)) return `a record of the type ${type}`;
    const flag = Object.entries(FLAGS).find(([field]) => issue[field] === true);
    if (flag) return flag[1];
    if (isAtWork(issue)) return undefined;
    const until = [issue, ...this.#ancestorsOf(issue)].find((one) => Date.parse(one.defer_until ?? "") > this.#now);
    if (until) return `deferred until ${until.defer_until}`;
    if (status === "open" || (status === "blocked" && this.waitsOf(issue).some((id) => this.#isOpen(id))))
      return undefined;
    return isKnownStatus(status) ? status : quoted(status);
  }

  #ownWaits(issue: Issue): string[] {
    const children = linked(issue, "waits-for").flatMap((id) => this.#children.get(id) ?? []);
    const ids = [...linked(issue, "blocks", "conditional-blocks"), ...children.map(({ child }) => child.id)];
    // A pinned issue never closes, and so blocks nothing.
    return ids.filter((id) => this.#byId.get(id)?.status !== "pinned");
  }

  #isOpen(id: string): boolean {
    const issue = this.#byId.get(id);
    return issue !== undefined && !isClosed(issue);
  }

  #descendsFrom(id: string, ancestor: Issue): boolean {
    const issue = this.#byId.get(id);
    return issue !== undefined && this.#ancestorsOf(issue).includes(ancestor);
  }

  /** A closed parent ends the line. */
  #ancestorsOf(issue: Issue): Issue[] {
    const line = new Set([issue]);
    for (const one of line) {
      if (line.size > MAX_ANCESTORS) break;
      for (const id of linked(one, "parent-child")) {
        const parent = this.#byId.get(id);
        if (parent && !isClosed(parent)) line.add(parent);
      }
    }
    return [...line].slice(1);
  }
}

function linked({ dependencies = [] }: Issue, ...types: string[]): string[] {
  return dependencies.filter(({ type = "blocks" }) => types.includes(type)).map(({ depends_on_id }) => depends_on_id);
}
