import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { inShell, SHELLS } from "./install/terminal.js";

const LOAD = {
  bash: 'eval "$(agentbridge completion bash)"',
  zsh: 'eval "$(agentbridge completion zsh)"',
  fish: "agentbridge completion fish | source",
};

test.for(SHELLS)("Tab in %s completes commands, flags, choices, files, names and ids", async (shell, { box }) => {
  symlinkSync(box.program, join(box.bin, "bridge"));
  box.write("shop/long notes.txt", "");
  await box.json("agents add translator");
  await box.json(["send", "--subject", "a: $(mkdir hit) `mkdir hit`"]);

  await inShell(box, shell, { after: LOAD[shell] }, async (tab) => {
    await tab("agentbridge reas", "agentbridge reassign");
    await tab("bridge --as codex inb", "bridge --as codex inbox");
    await tab("agentbridge send --subject 'a b' --prio", "--priority");
    await tab("agentbridge send --priority ur", "--priority urgent");
    await tab("agentbridge send --priority=bl", "--priority=blocker");
    await tab("agentbridge send --to tra", "--to translator");
    await tab("agentbridge send --body-file lo", "--body-file long\\ notes.txt");
    await tab("agentbridge done --result-file=lo", "--result-file=long\\ notes.txt");
    await tab("agentbridge send --files a.ts lo", "a.ts long\\ notes.txt");
    await tab("agentbridge claim ", "agentbridge claim 1");
    expect(await tab("agentbridge send --subject lo\t-end", "-end")).toContain("--subject lo-end");
  });
  expect(existsSync(join(box.project, "hit"))).toBe(false);
});

test.for(SHELLS)("%s leaves `bridge` alone where that is another program", async (shell, { box }) => {
  box.write("bin/bridge", "#!/bin/sh\n", 0o755);
  await inShell(box, shell, { after: LOAD[shell] }, async (tab) => {
    await tab("agentbridge reas", "agentbridge reassign");
    expect(await tab("bridge reas\t-end", "-end")).toContain("bridge reas-end");
  });
});
