import { expect } from "vitest";
import { needs } from "../../src/features/needs/needs.ts";
import { openBoard } from "../support/in-process.js";
import { until } from "../support/scratch.js";
import { test } from "./fixtures.js";

const COMMAND = "mkdir made";
/** Codex asks only when its model wants to leave the sandbox. */
const ESCALATED = { cmd: COMMAND, sandbox_permissions: "require_escalated", justification: "May I?" };

test.for(["claude", "codex", "gemini", "opencode"])(
  "%s at its own permission prompt needs the person, until they have answered there",
  async (name, { box, rig, desk }) => {
    const opener = { claude: () => desk.openClaude(), codex: () => desk.openCodex() }[name];
    const window = await (opener?.() ?? rig.wire(name).then(() => rig.open(name)));
    const needed = async () =>
      (await openBoard(box).call({ isReadOnly: true }, needs)).map(({ kind, by }) => [kind, by]);
    await window.enter("Make a folder");
    const turn = await window.turn();
    expect(await needed()).toEqual([]);

    const input = `text((await tools.exec_command(${JSON.stringify(ESCALATED)})).output);`;
    const ran = name === "codex" ? turn.use({ name: "exec", input }) : turn.shell(COMMAND);
    await window.shows(COMMAND);
    await until(async () => (await needed()).length > 0, { what: "the window to need the person", timeout: 60_000 });
    expect(await needed()).toEqual([["window", name]]);

    // Codex holds its dialog back for as long as keys are being pressed.
    if (name === "codex") await window.shows("Yes, proceed");
    // A dialog may drop the keys that come just after it has opened.
    const pressing = setInterval(() => window.press("Enter").catch(() => {}), 500);
    await ran.finally(() => clearInterval(pressing));
    await until(async () => (await needed()).length === 0, { what: "the need to go" });
  },
);
