import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";

/** Loads the installed plugin as OpenCode does, and returns the permissions that it leaves. */
async function permissionsAfter(box, permission) {
  await box.json("setup --agent opencode");
  box.write(join(box.home, "package.json"), '{ "type": "module" }');
  const script = `
    const config = JSON.parse(process.argv[2]);
    await (await (await import(process.argv[1])).default({})).config(config);
    console.log(JSON.stringify(config.permission));`;
  const file = join(box.home, ".config", "opencode", "plugins", "agentbridge.js");
  const args = ["--input-type=module", "-e", script, file, JSON.stringify({ permission })];
  return JSON.parse((await box.spawn(process.execPath, args).ended).stdout);
}

test.for([["ask"], [{ bash: "ask" }], [{ bash: { "*": "ask" } }], [undefined]])(
  "with the permission %j, OpenCode's plugin allows the board's commands and no others",
  async ([permission], { box }) => {
    const { bash, ...rest } = await permissionsAfter(box, permission);
    expect(bash["agentbridge send *"]).toBe("allow");
    expect(rest.agentbridge_bridge_send).toBe("allow");
    const allowed = Object.keys(bash).filter((pattern) => bash[pattern] === "allow");
    expect(allowed.filter((pattern) => !/^agentbridge (?!setup|wake)[a-z-]+ \*$/.test(pattern))).toEqual([]);
    // The last rule that matches wins.
    expect(Object.keys(bash).indexOf("*")).toBeLessThan(1);
  },
);

test("OpenCode's plugin leaves a denial standing, and a rule for one of the board's commands", async ({ box }) => {
  expect(await permissionsAfter(box, "deny")).toEqual({ "*": "deny" });
  const denied = { bash: { "agentbridge *": "deny" }, "agentbridge_*": "deny" };
  expect(await permissionsAfter(box, denied)).toEqual(denied);
  const { bash } = await permissionsAfter(box, { bash: { "agentbridge send *": "ask" } });
  expect(bash).toMatchObject({ "agentbridge send *": "ask", "agentbridge claim *": "allow" });
});
