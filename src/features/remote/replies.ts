import { suggest } from "../../base/suggestion.ts";
import { count, oneLine } from "../../base/text.ts";
import { duration } from "../../base/time.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Connected, RemoteStatus } from "./remote.ts";

const BAR = 30;
const entries = (amount: number) => `${amount} ${amount === 1 ? "entry" : "entries"}`;

export function connectedReply({ settings, published, fetched, setAside }: Connected): Reply {
  const { team, machine, servers } = settings;
  const moved = published > 0 ? `Published ${entries(published)}.` : `Fetched ${entries(fetched)}.`;
  return {
    parts: [
      `This machine is ${machine} in the team ${team}, at ${servers.join(", ")}. ${moved}`,
      ...(setAside ? [`The board that was here is kept in ${setAside}`] : []),
      "Keep `agentbridge remote follow` or `agentbridge serve` running, or nothing new reaches this machine.",
    ],
    next: suggest("remote follow"),
    json: () => ({ team, machine, servers, published, fetched, setAside: setAside ?? null }),
  };
}

export function remoteStatusReply(status: RemoteStatus | undefined): Reply {
  if (!status)
    return {
      parts: ["This board is in no team."],
      next: suggest("remote connect", "URL"),
      json: () => ({ connected: false }),
    };
  const { settings, seq, teamSeq, copies, problem, currentAt, waiting, machines, isFollowed, following } = status;
  const stateOf = (name: string) =>
    following ? ` (${following.includes(name) ? "following" : "no follower answers"})` : "";
  const { team, machine, servers } = settings;
  const age = currentAt ? `It was last known to be current ${duration(Date.now() - currentAt)} ago.` : "";
  const copyText = copies?.map(
    ({ server, isLeader, isCurrent }) =>
      `${server} (${isLeader ? "leader" : isCurrent ? "current" : "behind or down"})`,
  );
  const lines = [
    `This machine is ${machine} in the team ${team}, at ${servers.join(", ")}.`,
    `The replica is at entry ${seq}${teamSeq === undefined ? "" : ` of ${teamSeq}`}. ${age}`,
    ...(isFollowed ? [] : ["No follower is keeping it current."]),
    ...(waiting > 0 ? [`${count(waiting, "receipt")} will be passed on.`] : []),
    ...(copyText ? [`Copies: ${copyText.join(", ")}.`] : []),
    ...(problem ? [problem] : []),
    ...machines.map(
      ({ name, agents, projects }) =>
        `${name}${stateOf(name)} launches ${agents.join(", ") || "nobody"}, and has ${projects.join(", ") || "no project"}.`,
    ),
  ];
  const hasStopped = problem !== undefined && teamSeq !== undefined;
  return {
    parts: lines.map((line) => oneLine(line)),
    next: hasStopped ? suggest("remote connect") : isFollowed || problem ? undefined : suggest("remote follow"),
    json: () => ({
      ...{ connected: true, team, machine, servers, seq, teamSeq: teamSeq ?? null, followed: isFollowed },
      currentAt: currentAt ? new Date(currentAt).toISOString() : null,
      waitingReceipts: waiting,
      copies: (copies ?? []).map(({ server, isLeader, isCurrent }) => ({
        server,
        leader: isLeader,
        current: isCurrent,
      })),
      machines: machines.map(({ name, agents, projects }) => ({
        name,
        agents,
        projects,
        following: following?.includes(name) ?? null,
      })),
      problem: problem ?? null,
    }),
  };
}

export function disconnectedReply(isCurrent: boolean): Reply {
  const state = isCurrent ? "has all that the team had" : "is as this machine last had it";
  return {
    parts: [`This board has left its team, and ${state}. The team's own stays as it is.`],
    next: suggest("board"),
    json: () => ({ connected: false, current: isCurrent }),
  };
}

export function progressBar(done: number, total: number): string {
  const full = Math.floor((BAR * done) / total);
  return `[${"#".repeat(full).padEnd(BAR)}] ${done} of ${entries(total)}`;
}
