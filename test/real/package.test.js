import { execFileSync } from "node:child_process";
import { lstatSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import which from "which";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { isBrief } from "./brief.js";
import { copyOfCheckout } from "./install/checkouts.js";

/** The demo stops at the first command that fails. By its last line, two scripted runs have landed, and one is undone. */
const DEMO_END = "settings.txt now has: tries = 3, timeout = 30, colour = red, # My own edit.";

const lastLine = (output) => output.split("\n").at(-1);

/** Runs npm or git on the scratch machine. Only npm's way to its registry and its cache are taken from this one. */
function toolsOn(box) {
  for (const tool of ["npm", "git", "sh", "sed", "basename", "uname", "wc"])
    symlinkSync(which.sync(tool), join(box.bin, tool));
  const setting = (name) => [
    `npm_config_${name}`,
    execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim(),
  ];
  const env = {
    ...Object.fromEntries(["registry", "cache"].map(setting)),
    NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS,
    npm_config_prefix: box.folder("prefix"),
  };
  return async (cwd, command, ...args) => {
    const { code, stdout, stderr } = await box.spawn(command, args, { cwd, env }).ended;
    expect(code, stdout + stderr).toBe(0);
    return stdout.trim();
  };
}

/** The checkout's files as they are now, committed to a repository of their own. */
async function freshClone(box, run) {
  const clone = copyOfCheckout(box.folder("clone"));
  await run(clone, "git", "init");
  await run(clone, "git", "add", "--all");
  await run(clone, "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy");
  return clone;
}

/** Packs a clone, or its git URL, as the docs say. The clone is gone afterwards. */
async function pack(source, box, run) {
  const clone = await freshClone(box, run);
  const downloads = box.folder("downloads");
  if (source === "a clone") expect(lastLine(await run(clone, "npm", "run", "demo"))).toBe(DEMO_END);
  const tarball = await run(downloads, "npm", "pack", source === "a clone" ? clone : `git+${pathToFileURL(clone)}`);
  rmSync(clone, { recursive: true });
  return join(downloads, lastLine(tarball));
}

function bytesIn(folder) {
  const sizes = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)).size);
  return sizes.reduce((sum, size) => sum + size);
}

test.for(["the checkout", ...(isBrief ? [] : ["a clone", "a git URL"])])(
  "packed from %s and installed elsewhere, it takes at most 25 MB, runs the hand-off and lands checked tasks",
  async (source, { box }) => {
    const run = toolsOn(box);
    const tarball = source === "the checkout" ? process.env.TARBALL : await pack(source, box, run);
    await run(box.home, "npm", "install", "--global", tarball);
    expect(bytesIn(join(box.root, "prefix"))).toBeLessThanOrEqual(25e6);

    for (const name of ["bridge", "agentbridge"]) {
      const program = join(box.root, "prefix", "bin", name);
      expect(await run(box.project, program, "status", "--oneliner")).toBe(
        "human in shop: 0 waiting, 0 in hand, 0 open",
      );
      const demo = await run(box.home, "node", join(CHECKOUT, "scripts", "demo.js"), program);
      expect(demo.match(/^Check.*passed/gm), demo).toHaveLength(2);
      expect(demo).toContain("settings.txt now has: tries = 5, timeout = 30");
      expect(lastLine(demo)).toBe(DEMO_END);
    }
  },
);
