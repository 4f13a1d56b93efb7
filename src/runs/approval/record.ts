// The person's approvals: one empty file each, named by a digest, where no sandboxed agent can add one.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import type { Place } from "../../hosts/common/repository-settings.ts";
import type { RepositorySetting } from "../../hosts/launch/launcher.ts";
import { fromRoot, type Paths } from "../../settings/paths.ts";
import { checkoutAround, repositoryAround } from "../rights/ownership.ts";
import { bytesOf, contentOf } from "./content.ts";

export interface Examined extends RepositorySetting {
  hosts: string[];
  /** What an approval covers. */
  files: string[];
  /** Where its approval is kept. Absent if it needs none, or can have none. */
  record?: string;
  /** Why it cannot be approved. */
  problem?: string;
}

export function examineAll(places: Place[], paths: Paths): Promise<Examined[]> {
  const receipts = receiptsOfSetup(paths);
  // By its name, since a linked worktree has copies of the files that setup wrote.
  const placedIn = (name: string) =>
    receipts.flatMap(([file, { entries }]) => (file.replaceAll("\\", "/").endsWith(`/${name}`) ? entries : []));
  return Promise.all(places.map((place) => examine(place, placedIn, paths)));
}

export function approve(record: string): void {
  mkdirSync(join(record, ".."), { recursive: true, mode: 0o700 });
  writeFileSync(record, "", { mode: 0o600, flush: true });
}

/** Also those of earlier contents, which an agent could bring back. */
export function revokeAll(folder: string, paths: Paths): void {
  rmSync(recordsOf(folder, paths), { recursive: true, force: true });
}

async function examine(place: Place, placedIn: Parameters<typeof contentOf>[1], paths: Paths): Promise<Examined> {
  const { folder, source } = place;
  const head = { folder, name: source.name, hosts: source.hosts };
  try {
    const content = await contentOf(place, placedIn);
    if (content.files.length === 0) return { ...head, ...content, state: "harmless" };
    const top = checkoutAround(folder, paths) ?? folder;
    const listing = content.files.map((file) => [fromRoot(file, top), digest(bytesOf(file))]);
    const record = join(recordsOf(folder, paths), digest(JSON.stringify(listing)));
    return { ...head, ...content, record, state: existsSync(record) ? "approved" : "waiting" };
  } catch (error) {
    return { ...head, files: [], ours: [], state: "waiting", problem: messageOf(error) };
  }
}

/** The same hook does something else in another repository, but not in another checkout of this one. */
function recordsOf(folder: string, paths: Paths): string {
  return join(paths.trusted, "approved-settings", digest(repositoryAround(folder, paths) ?? folder).slice(0, 32));
}

/** What setup has written is the person's own doing. */
function receiptsOfSetup({ trusted }: Paths): [string, { entries: RepositorySetting["ours"] }][] {
  const file = join(trusted, "setup.json");
  try {
    return existsSync(file) ? Object.entries(JSON.parse(readFileSync(file, "utf8")).files ?? {}) : [];
  } catch (error) {
    noteFault(`reading ${file}`, error);
    return [];
  }
}

function digest(content: string | Buffer): string {
  return createHash("sha256").update(content).digest("hex");
}
