import { oneLine, quoted } from "../../base/text.ts";
import { within } from "../../base/time.ts";
import { hasReset, type QuotaReading } from "../../board/model/meters.ts";
import { LOW_PERCENT } from "../../board/runs/quota.ts";
import { age, quiet } from "../../replies/cells.ts";
import type { Cell, Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { AgentQuota } from "./quota.ts";

export function quotaReply(all: AgentQuota[]): Reply<Shape<"Quotas">> {
  const rows = all.map((one): Cell[] => [
    nameOf(one),
    leftOf(one),
    one.readings.map(windowText).join("; "),
    quiet(noteOn(one)),
  ]);
  const textOf = (cell: Cell) => (typeof cell === "string" ? cell : cell.text);
  const plain = rows.map(([name, ...rest]) => `${textOf(name ?? "")}: ${rest.map(textOf).filter(Boolean).join(". ")}`);
  return {
    parts: [all.length > 0 ? { header: ["AGENT", "LEFT", "WINDOWS", "NOTE"], rows, plain } : "No agent is installed."],
    json: () => ({ quotas: all.map(quotaJson), total: all.length }),
  };
}

function quotaJson(quota: AgentQuota) {
  const { agent, account = null, reader = null, remainingPercent = null, resetsAt = null, coolUntil = null } = quota;
  const windows = quota.readings.map(({ name, usedPercent, resetsAt = null, at, source }) => ({
    ...{ name, usedPercent, remainingPercent: +Math.max(0, 100 - usedPercent).toFixed(1) },
    ...{ resetsAt, readAt: at, source },
  }));
  const status: Shape<"Quotas">["quotas"][number]["status"] =
    remainingPercent === null ? "unknown" : quota.isStale ? "stale" : "known";
  return {
    agent,
    account,
    status,
    remainingPercent,
    resetsAt,
    windows,
    reader,
    coolUntil,
    problem: quota.problem ?? null,
  };
}

function nameOf({ agent, account }: AgentQuota): string {
  return account ? `${agent} (${account})` : agent;
}

function leftOf({ remainingPercent, isStale }: AgentQuota): Cell {
  if (remainingPercent === undefined) return quiet("unknown");
  const tone = remainingPercent < LOW_PERCENT ? "bad" : isStale ? "attention" : "good";
  return { text: `${isStale ? "at most " : ""}${remainingPercent}%`, tone };
}

function windowText(reading: QuotaReading): string {
  const { name, usedPercent, resetsAt } = reading;
  if (hasReset(reading, Date.now())) return `${oneLine(name)} has reset`;
  return `${oneLine(name)} ${Math.round(usedPercent)}% used${resetsAt ? `, resets ${within(resetsAt)}` : ""}`;
}

function noteOn({ reader, problem, coolUntil, readings }: AgentQuota): string {
  const last = readings.at(-1);
  const origin = !reader
    ? "Its host publishes none."
    : problem
      ? `It could not be asked: ${quoted(problem)}.`
      : last
        ? `Read ${age(last.at)} ago from ${oneLine(last.source)}.`
        : `Nothing has come yet from ${reader}.`;
  return coolUntil ? `${origin} It has hit a limit, and is woken again ${within(coolUntil)}.` : origin;
}
