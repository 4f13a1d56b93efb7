import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { test as base } from "../support/fixtures.js";

export const SETTINGS = ".claude/settings.json";
export const CONFIG = ".codex/config.toml";
export const RECEIPTS = ".config/agentbridge/setup.json";

/** `test`, with stand-ins for Claude Code and Codex on PATH, and the scratch home folder as `home`. */
export const test = base.extend({
  home: async ({ box }, use) => {
    for (const program of ["claude", "codex"]) box.write(join(box.bin, program), "#!/bin/sh\n", 0o755);
    const path = (name) => join(box.home, name);
    const text = (name) => readFileSync(path(name), "utf8");
    await use({
      path,
      text,
      write: (name, content, mode) => box.write(path(name), content, mode),
      edit: (name, change) => box.write(path(name), change(text(name))),
      parse: (name) =>
        structuredClone((name.endsWith(".toml") ? parseToml : parseJson)(text(name).replace(/^\ufeff/, ""))),
      /** All but the data folder, which outlasts an uninstall. */
      snapshot: () => snapshot(box.home, box.data),
    });
  },
});

/** Every path in a folder, with its mode and bytes or where it links to. */
export function snapshot(folder, except) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `-> ${readlinkSync(path)}`;
    return stats.isFile() ? `${stats.mode.toString(8)} ${readFileSync(path, "latin1")}` : "folder";
  };
  return Object.fromEntries(paths.filter((path) => !path.startsWith(except)).map((path) => [path, describe(path)]));
}

/** The states of a host's edits, as `{ hooks: "present", … }`. */
export async function statesOf(box, host, options) {
  const { hosts } = await box.json(["setup", "status", "--agent", host], options);
  return Object.fromEntries(hosts[0].installs[0].edits.map(({ purpose, state }) => [purpose, state]));
}
