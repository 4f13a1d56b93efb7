import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

test.for(Object.keys(HOSTS))("%s's edits meet reservations and a hard constitution", async (name, { box, rig }) => {
  await rig.wire(name);
  const turn = await rig.start(name, "Hello.");
  const write = async (file) => {
    const path = join(box.project, file);
    const output = await turn.use(HOSTS[name].writeCall(path));
    return { told: output + turn.heard, isWritten: existsSync(path) };
  };
  await box.json(["reserve", "*.ts", "--as", "devin"]);

  const warned = await write("warned.ts");
  expect(warned.isWritten).toBe(true);
  expect(warned.told.includes("reserved by devin")).toBe(name !== "reasonix");

  box.configure({ reservations: { onOverlap: "refuse" } });
  expect(await write("refused.ts")).toEqual({ isWritten: false, told: expect.stringContaining("reserved by devin") });
  expect(await write("free.md")).toEqual({ isWritten: true, told: expect.not.stringContaining("reserved") });

  box.write("shop/CONSTITUTION.md", "# Rules\n\nTest first.\n");
  box.configure({ constitution: { enforcement: "hard" } });
  expect(await write("early.md")).toEqual({ isWritten: false, told: expect.stringContaining("constitution") });
  const reading = name === "codex" ? turn.shell("agentbridge constitution") : turn.mcp("read_constitution");
  expect(await reading).toContain("Test first.");
  expect((await write("later.md")).isWritten).toBe(true);
  await turn.end();
});
