import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { expect } from "vitest";
import { createSnapshot, rollBack } from "../../src/features/snapshots/snapshots.ts";
import { openBoard } from "../support/in-process.js";
import { SEED, seeded } from "../support/random.js";
import { test } from "./repository.js";

// As bytes. Few enough that files, folders and symlinks keep taking each other's places.
const NAMES = ["a", "b.txt", "-f", ":(x)*", 'q"\\ \n', "\xc3\xa9", ...(process.platform === "linux" ? ["\xff"] : [])];
const CONTENTS = ["", "a\n", "a\r\nb\r\n", "a\r\nb\n", "\0\xff\r\n", "$Id: 1 $\n"];

test(`any snapshot comes back exactly, from any state (seed ${SEED})`, async ({ box, shop }) => {
  const { below, pick } = seeded();
  const board = openBoard(box);
  const at = (parts) => Buffer.concat([Buffer.from(`${shop.root}/`), Buffer.from(parts.join("/"), "latin1")]);
  const change = () => {
    const parts = Array.from({ length: 1 + below(3) }, () => pick(NAMES));
    for (let depth = 1; depth < parts.length; depth++) {
      const folder = at(parts.slice(0, depth));
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
      remove(folder);
      mkdirSync(folder);
    }
    const path = at(parts);
    remove(path);
    const kind = below(6);
    if (kind === 0) symlinkSync(Buffer.from(pick([...NAMES, ".."]), "latin1"), path);
    if (kind < 2) return;
    writeFileSync(path, pick(CONTENTS), "latin1");
    chmodSync(path, pick([0o644, 0o644, 0o755, 0o600, 0o444]));
  };
  shop.git("config", "core.autocrlf", "true");
  shop.write({ ".gitattributes": "*.txt text eol=crlf ident\n" });

  const states = [];
  for (let round = 0; round < 25; round++) {
    for (let left = 8; left > 0; left--) change();
    if (below(4) === 0) shop.commit();
    const [files, git] = [shop.files(), shop.gitState()];
    if (states.length === 0 || below(3) === 0) states.push({ ...(await board.call("ann", createSnapshot)), files });
    else {
      const target = pick(states);
      const { backup } = await board.call("ann", rollBack, target.id);
      expect(shop.files(), `round ${round}`).toEqual(target.files);
      states.push({ ...backup, files });
    }
    expect(shop.gitState()).toEqual(git);
  }
});

function remove(path) {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats && unlinkSync(path);
  for (const name of readdirSync(path, "buffer")) remove(Buffer.concat([path, Buffer.from("/"), name]));
  rmdirSync(path);
}
