import { tooOld } from "../../../hosts/common/releases.ts";
import type { WirableHost } from "../../../hosts/wirings.ts";
import { type Installed, refusalOf } from "../../versions.ts";
import { failure, ok, type Result, skipped, warning } from "../finding.ts";

/** One finding for each install. One that is too old is only a warning while there is another. */
export function checkVersions(host: WirableHost, installed: Installed[] = []): Result[] {
  const { wiring, releases } = host;
  return installed.map((one) => {
    const refusal = releases && tooOld(wiring.title, one, releases);
    if (refusal) {
      const fix = `${refusal.next} Then run \`agentbridge setup --repair\`.`;
      return (refusalOf(host, installed) ? failure : warning)(refusal.message, fix);
    }
    if (one.version) return ok(installed.length > 1 ? `${one.version} (${one.program})` : one.version);
    return skipped(
      `${one.program} does not say. Setup writes what suits the oldest release, and runs assume the newest.`,
    );
  });
}
