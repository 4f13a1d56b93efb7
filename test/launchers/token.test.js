import { readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { expect } from "vitest";
import { isAllowed } from "../../src/hosts/acp/permission.ts";
import { test } from "../support/fixtures.js";
import { ask, recorded, replay } from "./recorded-host.js";

const tokenOf = (box) => join(dirname(box.config), "token");

test.for(["read-only", "edit"])("Claude Code is denied the server's token at %s", async (level, { box }) => {
  const launch = replay(box, "claude", recorded("claude-success"));
  await ask(box, "claude", "Look", "--permissions", level);
  const { args } = launch();
  const { permissions } = JSON.parse(args[args.indexOf("--settings") + 1]);
  expect(permissions.deny).toContain(`Read(/${tokenOf(box)})`);
});

test.for(["read-only", "edit"])("Reasonix is denied it at %s, also behind a link", async (level, { box }) => {
  box.configure({});
  const real = realpathSync(box.write("dotfiles/token", "secret"));
  symlinkSync(real, tokenOf(box));
  const seen = box.write("seen.toml", "");
  const script = `require("node:fs").copyFileSync(process.env.REASONIX_HOME + "/config.toml", ${JSON.stringify(seen)})`;
  box.write(join(box.bin, "reasonix"), `#!/usr/bin/env node\n${script}`, 0o755);
  await ask(box, "reasonix", "Look", "--permissions", level);
  expect(parse(readFileSync(seen, "utf8")).sandbox.forbid_read).toEqual(expect.arrayContaining([tokenOf(box), real]));
});

test("an agent that asks over ACP, as Cline does, may read any file but that one", ({ box }) => {
  const token = realpathSync(box.write("settings/token", "secret"));
  symlinkSync(token, join(box.project, "link"));
  const request = { level: "read-only", cwd: box.project, secretFiles: [token] };
  const mayRead = (path) =>
    isAllowed({ kind: "read", paths: [], input: JSON.stringify({ files: [{ path }] }) }, request);
  expect([token, "link", "../settings/token", "~/token"].filter(mayRead)).toEqual([]);
  expect(["token", "../notes.txt", "/etc/hosts"].every(mayRead)).toBe(true);
});
