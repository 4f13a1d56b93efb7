import { causeOf } from "../../base/errors.ts";
import { readRemoteSettings } from "../../store/remote/settings.ts";
import { isFollowed, membershipOf } from "../../store/replica/membership.ts";
import type { Exam } from "./exam.ts";
import { failure, ok, type Result, skipped, warning } from "./finding.ts";

/** Nothing for a board of its own. */
export async function checkTeam({ paths, isSandboxed }: Exam): Promise<Result[]> {
  if (membershipOf(paths.data) === undefined) return [];
  const settings = readRemoteSettings(paths.remote, paths.data);
  const follower = isFollowed(paths.data)
    ? []
    : [warning("No follower keeps this replica current.", "Keep `agentbridge remote follow` running.")];
  if (isSandboxed) return [skipped("A sandbox may have no network."), ...follower];
  try {
    const stream = await (await import("../../store/remote/stream.ts")).TeamStream.open(settings);
    await stream.info().finally(() => stream.close());
    return [ok(`The team ${settings.team} answers.`), ...follower];
  } catch (error) {
    const cause = causeOf(error);
    return [
      failure(`The team ${settings.team} takes no writes: ${cause}`, "Run `agentbridge remote status`."),
      ...follower,
    ];
  }
}
