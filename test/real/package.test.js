import { execFileSync } from "node:child_process";
import { cpSync, existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import which from "which";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { isBrief } from "./brief.js";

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
    return stdout.trim().split("\n").at(-1);
  };
}

/** The checkout's files as they are now, committed to a repository of their own. */
async function freshClone(box, run) {
  const clone = box.folder("clone");
  const files = execFileSync("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: CHECKOUT,
    encoding: "utf8",
  });
  for (const file of files.split("\0").filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(clone, file));
  }
  await run(clone, "git", "init");
  await run(clone, "git", "add", "--all");
  await run(clone, "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy");
  return clone;
}

test.for(["a clone", ...(isBrief ? [] : ["a git URL"])])(
  "packed from %s and installed elsewhere, it runs the hand-off",
  async (source, { box }) => {
    const run = toolsOn(box);
    const clone = await freshClone(box, run);
    const downloads = box.folder("downloads");
    if (source === "a clone") expect(await run(clone, "npm", "run", "demo")).toContain("Task 1 is completed");
    const tarball = await run(downloads, "npm", "pack", source === "a clone" ? clone : `git+${pathToFileURL(clone)}`);
    await run(downloads, "npm", "install", "--global", `./${tarball}`);
    rmSync(clone, { recursive: true });

    for (const name of ["bridge", "agentbridge"]) {
      const program = join(box.root, "prefix", "bin", name);
      expect(await run(box.project, program, "status", "--oneliner")).toBe(
        "human in shop: 0 waiting, 0 in hand, 0 open",
      );
      expect(await run(box.home, "node", join(CHECKOUT, "scripts", "demo.js"), program)).toContain(
        "Task 1 is completed",
      );
    }
  },
);
