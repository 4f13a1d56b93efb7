import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

test("removing completion leaves no empty folder, and keeps other programs' files", async ({ box }) => {
  const share = join(box.home, ".local", "share");
  for (const file of [
    "zsh/site-functions/_agentbridge",
    "zsh/site-functions/_bridge",
    "fish/vendor_completions.d/bridge.fish",
  ])
    box.write(join(share, file), "# Completion of agentbridge\n");
  box.write(join(share, "fish", "fish_history"), "");
  const module = pathToFileURL(join(CHECKOUT, "scripts", "install", "completion.js")).href;
  const script = "import(process.argv[1]).then(({ removeCompletion }) => removeCompletion())";
  const ended = await box.spawn(process.execPath, ["-e", script, module], { env: { XDG_DATA_HOME: share } }).ended;
  expect(ended).toMatchObject({ code: 0 });
  expect([readdirSync(share), readdirSync(join(share, "fish"))]).toEqual([["fish"], ["fish_history"]]);
});
