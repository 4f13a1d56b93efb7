import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

const connect = (box, toolsets, options) => connectMcp(box, { args: ["--toolsets", toolsets], ...options });

/** A client whose calls through `say` must succeed. */
async function speaker(box, toolsets, options) {
  const { client, call } = await connect(box, toolsets, options);
  const say = async (tool, args) => {
    const { text, isError } = await call(tool, args);
    expect(isError, text).toBe(false);
    return text;
  };
  return { client, call, say };
}

test.for([
  ["coder", "write_checkpoint read_guidance ack_guidance read_constitution check_section"],
  [
    "advisor",
    "write_guidance read_checkpoints read_raw_log get_bridge_status reset_bridge read_constitution check_section",
  ],
  [
    "team",
    "send_message check_messages bridge_reserve bridge_search bridge_context bridge_log bridge_activity bridge_wake " +
      "bridge_whoami bridge_who_coordinates bridge_project bridge_doctor bridge_clean bridge_report",
  ],
])("the %s toolset has its tools", async ([name, names], { box }) => {
  const { client } = await connect(box, name);
  const { tools } = await client.listTools();
  await client.close();
  expect(tools.map((tool) => tool.name).sort()).toEqual(names.split(" ").sort());
});

test("a chat app outside any project steers a coder, and each reply names the next tool", async ({ box }) => {
  const advisor = await speaker(box, "board,advisor", { name: "claude-ai", cwd: box.folder("outside") });
  const coder = await speaker(box, "board,coder", { name: "codex-mcp-client" });
  await advisor.say("get_bridge_status");
  expect(await coder.say("write_checkpoint", { summary: "Stuck", blocker: "No key", tags: ["deploy"] })).toContain(
    "claude-desktop has no session here that a hook can tell",
  );
  expect(await advisor.say("get_bridge_status")).toMatch(/blocked by "No key".*Next: read_checkpoints$/s);
  expect(await advisor.say("read_checkpoints", { agent: "codex", tags: ["deploy"], since: "1h", limit: 1 })).toMatch(
    /in shop.*Blocked by: "No key".*Next: write_guidance {"reply_to":"1","directive":"…"}$/s,
  );
  await advisor.say("write_guidance", {
    ...{ directive: "Use the vault", questions: ["Did it work?"], approvals: ["Read the vault"] },
    ...{ priority: "urgent", target_agent: "codex", project: "shop" },
  });

  expect(await coder.say("read_guidance")).toMatch(
    /> Use the vault.*`write_checkpoint {"summary":"…","answers":\["…"\]}`.*Next: ack_guidance$/s,
  );
  await coder.say("ack_guidance", { ids: [2] });
  expect(await advisor.say("get_bridge_status")).toContain("codex has acknowledged it");
  expect(await advisor.say("reset_bridge")).toMatch(
    /1 piece of guidance and 1 checkpoint.*read_checkpoints {"all":true}/s,
  );
  await Promise.all([advisor.client.close(), coder.client.close()]);
});

test("with the board's tools alone, a blocker can still be acknowledged", async ({ box }) => {
  const { client, call, say } = await speaker(box, "board", { name: "Zed" });
  await box.json("send --to zed --subject S --no-wake");
  await box.json("guide --to zed --priority blocker --directive Stop");
  await say("bridge_claim");
  expect((await call("bridge_done")).text).toMatch(/^CONFLICT.*"Stop".*`bridge_update {"action":"ack"}`/s);
  await say("bridge_update", { action: "ack" });
  await say("bridge_done");
  await client.close();
});

test("the team's tools do what their commands do", async ({ box }) => {
  const { client, call, say } = await speaker(box, "board,team", { name: "Zed" });
  await say("send_message", { to: "codex", body: "Hello" });
  await box.json("message --as codex --to zed --body Back");
  expect(await say("check_messages")).toContain("> Back");
  expect(await say("bridge_context", { decision: "SQLite", why: "Small" })).toMatch(/Next: bridge_context$/);
  expect(await say("bridge_context")).toContain('Why: "Small"');
  expect((await call("bridge_context", { add: "A", remove: 3 })).text).toMatch(/^BAD_INPUT/);
  await say("bridge_context", { remove: 3 });
  await say("bridge_log", { what: "Deployed" });
  expect(await say("bridge_activity", { since: "1h" })).toMatch(/Hello.*Deployed/s);
  expect(await say("bridge_whoami")).toContain("zed");
  expect(await say("bridge_project", { action: "list" })).toContain("shop");
  expect(await say("bridge_wake", { agent: "codex" })).toContain("codex");
  expect(await say("bridge_doctor")).toContain("journal");

  const { id } = await box.json("send --subject S");
  await box.json(`cancel ${id}`);
  await say("bridge_clean", { all: true, dry_run: true });
  expect(box.read("activity.jsonl")).not.toContain("task.archived");
  await say("bridge_clean", { all: true });
  expect(box.read("activity.jsonl")).toContain("task.archived");
  expect((await box.json("memory list")).total).toBe(0);
  await client.close();
});

test("the tools that can replace files, end processes or reach a provider say so", async ({ box }) => {
  box.configure({ agents: { mine: { command: "node" } } });
  const { client } = await connect(box, "board,coder,advisor,team,runs");
  const { tools } = await client.listTools();
  await client.close();
  const named = (test) => tools.flatMap(({ name, annotations }) => (test(annotations) ? name : [])).sort();
  const asking = ["ask_mine", "dispatch_mine", "run_agent", "run_workflow"];
  // A hint that is left out counts as true.
  expect(named(({ readOnlyHint, destructiveHint = true }) => !readOnlyHint && destructiveHint)).toEqual(
    [...asking, "cancel_run", "rollback_snapshot"].sort(),
  );
  expect(named(({ openWorldHint = true }) => openWorldHint)).toEqual([...asking, "check_quota"].sort());
});
