import { suggest } from "../../base/suggestion.ts";
import { quoted } from "../../base/text.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Approvable } from "./trust.ts";

const MAX_LISTED = 20;

export function trustReply(all: Approvable[]): Reply {
  const isWaiting = all.some(({ isApproved, problem }) => !isApproved && !problem);
  return {
    parts: all.length > 0 ? all.flatMap(linesOf) : ["No settings here need approval."],
    more: isWaiting ? "Read them before you approve them." : undefined,
    next: isWaiting ? suggest("trust approve") : undefined,
    json: () => ({
      settings: all.map(({ path, hosts, files, isApproved, problem = null }) => ({
        path,
        hosts,
        files,
        approved: isApproved,
        problem,
      })),
    }),
  };
}

function linesOf({ path, hosts, files, isApproved, problem }: Approvable): string[] {
  const state = problem ? `cannot be approved, as ${quoted(problem, 400)}` : isApproved ? "approved" : "not approved";
  const others = files.filter((file) => file !== path);
  return [
    `${quoted(path, 400)} (${hosts.join(", ")}): ${state}`,
    ...others.slice(0, MAX_LISTED).map((file) => `  with ${quoted(file, 400)}`),
    ...(others.length > MAX_LISTED ? [`  and ${others.length - MAX_LISTED} more, which --json lists`] : []),
  ];
}
