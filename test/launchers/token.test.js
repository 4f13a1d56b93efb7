import { readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { expect } from "vitest";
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
