import { execFileSync } from "node:child_process";
import { chmodSync, mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { CHECKOUT } from "../support/scratch.js";

/** Under root the hosts run as another user. If that user cannot enter the checkout, the tests get a copy of it. */
export default function setup() {
  if (process.getuid?.() !== 0) return undefined;
  if (!isOpenToAll(realpathSync(process.execPath))) {
    throw new Error(`Only root can run ${process.execPath}. Run these tests as another user, or with another Node.`);
  }
  if (isOpenToAll(realpathSync(CHECKOUT))) return undefined;

  // Not in TMPDIR, which may be in memory.
  const folder = mkdtempSync("/tmp/agentbridge-checkout-");
  const copy = join(folder, "agentbridge");
  // The hosts take up two gigabytes.
  const link = statSync(folder).dev === statSync(CHECKOUT).dev ? ["--link"] : [];
  execFileSync("cp", ["--archive", ...link, CHECKOUT, copy]);
  for (const path of [folder, copy]) chmodSync(path, 0o755);
  process.env.READABLE_CHECKOUT = copy;
  return () => rmSync(folder, { recursive: true });
}

function isOpenToAll(path) {
  return (statSync(path).mode & 0o001) !== 0 && (dirname(path) === path || isOpenToAll(dirname(path)));
}
