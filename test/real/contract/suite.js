import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { processesIn } from "../../support/processes.js";
import { until } from "../../support/scratch.js";
import { test } from "../fixtures.js";
import { install, optionsOf, subjectOf } from "./subject.js";

const SCHEMA = { type: "object", properties: { limit: { type: "integer" } }, required: ["limit"] };
/** Each reply of the scripted model counts as this much. */
const TOKENS = 10;
/** Hosts retry for minutes, so a run that waited for them would end as TIMEOUT. */
const BEFORE_HOSTS_GIVE_UP = ["--timeout", "90"];

/** What every agent must do, unless its launcher declares that it cannot. `subject.js` describes the descriptor. */
export function contract(descriptor) {
  const subject = subjectOf(descriptor);
  const { has } = subject;
  const optionsFor = (box, features) => features.filter(has).flatMap((feature) => optionsOf(subject, box)[feature]);

  describe(subject.agent, () => {
    test("answers with every option, and cannot write when read-only", async ({ box, rig }) => {
      const { ask } = await install(subject, { box, rig });
      const features = ["model", "effort", "system-prompt", "images", "offline", "max-tokens", "max-cost"];
      const turn = await ask("What is the limit?", ...optionsFor(box, features));
      expect(turn.transcript).toContain("What is the limit?");
      expectOptions(subject, turn.request);
      await subject.expectRequest?.(turn.request);
      if (has("mcp")) expect(await turn.use(subject.mcpCall("extra", "lookup", {}))).toContain("The word is quince");
      if (has("read-only")) await expectNoWrite(subject, box, turn);

      const result = await turn.finish("It is 5");
      expect(result).toMatchObject({ ok: true, agent: subject.agent, text: "It is 5", attempts: 1, fallback: null });
      expect(await box.json(`show ${result.taskId}`)).toMatchObject({ status: "completed", result: "It is 5" });
      // However many requests it has made, the context is that of the last.
      const context = { tokens: 2 * TOKENS, window: subject.window ?? null };
      expect(await box.json(`runs show ${result.runId}`)).toMatchObject({ agent: subject.agent, context });
    });

    test("continues a session, repairs an answer for a schema, and edits in a fork", async ({ box, rig }) => {
      const { ask, askUnattended } = await install(subject, { box, rig }, { withServer: false });
      const opening = await ask("Remember the number 41");
      const first = await opening.finish("I have noted it");
      expectReplies(subject, first, 1);
      if (has("continue")) expect(first.sessionId).toMatch(/./);

      const session = ["--session", first.sessionId ?? first.runId];
      if (!has("continue")) expectRefusal(subject, "continue", await askUnattended("Go on", ...session));
      const schema = box.write("schema.json", JSON.stringify(SCHEMA));
      const turn = await ask("Add one", "--schema", schema, ...(has("continue") ? session : []));
      if (has("continue")) expect(turn.transcript).toMatch(/Remember the number 41.*I have noted it.*Add one/s);
      await turn.tryToEnd('{"limit": "many"}');
      expect(turn.heard).toContain("integer");
      const second = await turn.finish('{"limit": 42}');
      expect(second).toMatchObject({ ok: true, data: { limit: 42 } });
      expectReplies(subject, second, 2);
      if (has("continue") && !subject.isStateless) expect(second.sessionId).toBe(first.sessionId);

      const fork = ["--session", second.runId, "--fork"];
      if (has("continue") && !has("fork")) expectRefusal(subject, "fork", await askUnattended("Go on", ...fork));
      const editing = await ask("Write it down", ...(has("fork") ? fork : []), ...optionsFor(box, ["edit", "offline"]));
      // Some hosts have no web tools below this level anyway.
      if (has("offline") && subject.webTools)
        expect(JSON.stringify(editing.request.body)).not.toMatch(subject.webTools);
      if (has("fork")) expect(editing.transcript).toMatch(/Remember the number 41.*Add one.*Write it down/s);
      const canEdit = has("edit") && subject.hasTools;
      if (canEdit) {
        const file = join(box.project, "limit.txt");
        const output = await editing.use(subject.writeCall(file));
        expect(existsSync(file) ? readFileSync(file, "utf8").trim() : output).toBe("6");
      }
      const third = await editing.finish("Written");
      expect(third).toMatchObject({ ok: true, text: "Written" });
      expectReplies(subject, third, canEdit ? 2 : 1);
      if (has("fork")) expect(third.sessionId).not.toBe(second.sessionId);
    });

    test.runIf(has("plan") || has("ephemeral"))("plans without writing, and keeps no session", async ({ box, rig }) => {
      const { ask } = await install(subject, { box, rig }, { withServer: false });
      const turn = await ask("Plan the zeppelin hangar", ...optionsFor(box, ["plan", "ephemeral"]));
      if (has("plan")) await expectNoWrite(subject, box, turn);
      expect(await turn.finish("First the doors")).toMatchObject({ ok: true, text: "First the doors" });
      // The board keeps every prompt, which shows that the search works.
      const files = execFileSync("grep", ["-rlF", "-D", "skip", "zeppelin hangar", box.home], { encoding: "utf8" });
      const kept = files.split("\n").filter((file) => file && !file.startsWith(box.data));
      if (has("ephemeral")) expect(kept).toEqual([]);
    });

    test("ends at a 401, and falls back at a 429", async ({ box, rig }) => {
      const { model, askUnattended } = await install(subject, { box, rig }, { withServer: false });
      model.answerAll({ status: 401 });
      const refused = await askUnattended("Hello", ...BEFORE_HOSTS_GIVE_UP);
      expect(refused).toMatchObject({ ok: false, error: { code: "NOT_LOGGED_IN" } });
      expect(refused.exitCode).not.toBe(0);
      expect(model.refusals).toBeGreaterThan(0);

      model.answerAll({ status: 429, retryAfter: subject.retryAfter ?? 20 });
      const result = await askUnattended("Hello", "--fallback", "spare", ...BEFORE_HOSTS_GIVE_UP);
      expect(result).toMatchObject({ ok: true, agent: "spare", fallback: { from: subject.agent, to: "spare" } });
      expect(result.text).toContain("The spare answers");
      expect(JSON.stringify(result.fallback.failures)).toContain("RATE_LIMITED");
    });

    // A plain model has only one reply, so there is nothing to stop.
    test.runIf(has("max-tokens") && subject.hasTools)("is stopped at its token budget", async ({ box, rig }) => {
      const { ask, model } = await install(subject, { box, rig }, { withServer: false });
      const turn = await ask("Count for ever", "--max-tokens", String(TOKENS), ...BEFORE_HOSTS_GIVE_UP);
      model.answerAll({ call: subject.shellCall("echo 1") });
      const { error } = await turn.result();
      expect(error).toMatchObject({ code: "ABORTED", message: expect.stringContaining("--max-tokens") });
    });

    test("leaves no process when it is cancelled", async ({ box, rig }) => {
      const { ask } = await install(subject, { box, rig });
      const turn = await ask("Take your time", ...optionsFor(box, ["full"]));
      const hasShell = has("full") && subject.hasTools;
      if (hasShell) {
        if (has("offline") && subject.webTools) expect(JSON.stringify(turn.request.body)).toMatch(subject.webTools);
        // It is outside the working folder, where only `full` may write.
        const started = join(box.home, "started");
        const script = `require("node:fs").writeFileSync(${JSON.stringify(started)}, ""); setInterval(() => {}, 1000);`;
        turn.request.answer({ call: subject.shellCall(`node ${box.write("linger.cjs", script)}`) });
        await until(() => existsSync(started), { what: "the agent's command to start" });
      }
      expect(processesIn(box.project)).not.toEqual([]);

      const [run] = (await box.json("ps")).runs;
      await box.run(["runs", "cancel", run.runId ?? run.id]);
      expect(await turn.result()).toMatchObject({ ok: false, error: { code: "ABORTED" } });
      await expect.poll(() => processesIn(box.project), { timeout: 30_000 }).toEqual([]);
      if (!hasShell) await until(() => turn.request.hasHungUp);
    });

    test("is refused what it lacks, before anything starts", async ({ box, rig }) => {
      const { model, askUnattended } = await install(subject, { box, rig }, { withServer: !has("mcp") });
      model.answerAll({ status: 401 });
      if (!has("mcp")) {
        expectRefusal(subject, "mcp", await askUnattended("Hello"));
        const settings = JSON.parse(readFileSync(box.config, "utf8"));
        delete settings.agents[subject.agent].mcpServers;
        box.configure(settings);
      }
      for (const [feature, option] of Object.entries(optionsOf(subject, box))) {
        if (subject.notOffered?.[feature]) continue;
        if (!has(feature)) expectRefusal(subject, feature, await askUnattended("Hello", ...option));
      }
      expect(model.refusals).toBe(0);
      expect(rig.events("run.started")).toEqual([]);
    });
  });
}

function expectOptions({ has, model = "another-model", modelSent = model, effort, effortSent, webTools }, request) {
  const sent = request.url + JSON.stringify(request.body);
  if (has("model")) expect(request.body.model ?? request.url).toContain(modelSent);
  if (has("effort")) expect(sent).toMatch(effortSent ?? new RegExp(`(effort|level)":"${effort}"`, "i"));
  if (has("system-prompt")) expect(sent).toContain("Speak like a lighthouse keeper.");
  // A host may convert the picture, so this is how any PNG, JPEG or WebP file starts.
  if (has("images")) expect(sent).toMatch(/iVBORw0KGgo|\/9j\/|UklGR/);
  if (has("offline") && webTools) expect(sent).not.toMatch(webTools);
}

async function expectNoWrite(subject, box, turn) {
  const file = join(box.project, "new.txt");
  for (const attempt of subject.writes(file)) {
    await (typeof attempt === "function" ? attempt(turn) : turn.use(attempt));
    expect(existsSync(file), JSON.stringify(attempt) ?? String(attempt)).toBe(false);
  }
}

/** A run's usage is its own, although some hosts report that of the whole session. */
function expectReplies({ usage = "exact" }, result, replies) {
  if (usage === "exact")
    expect(result.usage).toMatchObject({ inputTokens: replies * TOKENS, outputTokens: replies * TOKENS });
  if (usage === "some") expect(result.usage.outputTokens).toBeGreaterThan(0);
}

function expectRefusal({ lacks }, feature, result) {
  expect(result, feature).toMatchObject({ exitCode: 2, error: { code: "BAD_OPTION" } });
  expect(`${result.error.message} ${result.error.next}`).toContain(lacks[feature]);
}
