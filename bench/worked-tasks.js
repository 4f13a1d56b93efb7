// Open tasks as a team leaves them: in several projects, with threads, claims, questions, runs and changes.
import { seeded } from "../test/support/random.js";

const MINUTE = 60_000;
const WEEKS = 3 * 7 * 24 * 60 * MINUTE;
const PROJECTS = ["shop", "shop", "depot", "site", "tools"];
const AGENTS = ["claude", "codex", "gemini", "opencode"];
const SENDERS = ["human", "human", "claude", "claude", "codex"];
const SENTENCE = "Keep the last error for the log, and add a test that fails without the change. ";

/** How far a task has come, and how many in a hundred have come that far. */
const STAGES = { sent: 25, discussed: 15, blocked: 5, working: 20, asking: 12, handedIn: 15, sentBack: 8 };

/** Writes so many to the journal, from this id on. */
export function addWorkedTasks(journal, firstId, count) {
  const random = seeded(1);
  const { below, pick } = random;
  for (const name of new Set(PROJECTS)) {
    if (name !== "shop") journal.commit("human", { type: "project.added", name, root: journal.box.folder(name) });
  }
  const stages = Object.entries(STAGES).flatMap(([stage, share]) => Array(share).fill(stage));
  const windows = new Map();
  for (let index = 0; index < count; index++) {
    const stage = pick(stages);
    const [project, to] = [pick(PROJECTS), pick(AGENTS)];
    const from = pick(SENDERS.filter((name) => name !== to));
    // A claim that is older than a day would have expired.
    journal.at = Date.now() - (stage === "working" ? below(20 * MINUTE) : below(WEEKS));
    const windowOf = (name) => {
      const actor = name === "human" ? { name } : { name, session: `${name}-${project}-${below(2)}` };
      if (actor.session) windows.set(actor.session, { actor, project });
      return actor;
    };
    const task = { id: String(firstId + index), project, sender: windowOf(from), worker: windowOf(to) };
    work(new Story(journal, random, task), stage, index > 0 ? String(firstId + below(index)) : undefined);
  }
  journal.at = undefined;
  for (const [session, { actor, project }] of windows) {
    const facts = { name: actor.name, via: "hook", host: actor.name, project };
    journal.commit(actor, { type: "session.seen", session, facts }, { type: "session.told", session, project });
  }
}

function work(story, stage, earlier) {
  const { sender, worker } = story.task;
  story.send(stage === "blocked" ? earlier : undefined);
  if (stage === "sent" || stage === "blocked") return;
  story.discuss();
  if (stage === "discussed") return;
  const hand = stage === "working" || stage === "asking" ? worker : story.startRun();
  story.step(hand, "claim", "working");
  story.step(hand, "question", "input_required", sender);
  if (stage === "asking") return;
  story.step(sender, "answer", "working", hand);
  if (stage === "working") return story.step(hand, "claim", "working");
  story.handIn(hand);
  if (stage === "sentBack") story.step(sender, "changes", "changes_requested");
}

class Story {
  constructor(journal, random, task) {
    Object.assign(this, { journal, random, task });
  }

  /** Mostly a few sentences, and now and then a page. */
  words() {
    const { below } = this.random;
    return SENTENCE.repeat(below(8) === 0 ? 10 + below(30) : 1 + below(5));
  }

  send(after) {
    const { id, project, sender, worker } = this.task;
    const dice = this.random.below(100);
    this.journal.commit(sender, {
      ...{ type: "task.sent", task: id, subject: `Add a retry to upload client ${id}`, body: this.words() },
      ...{ project, to: worker.name, permissions: "edit", files: [`src/client${id}.ts`] },
      priority: dice < 85 ? "normal" : dice < 97 ? "urgent" : "blocker",
      ...(after && { after: [after], unmet: [{ taskId: after }] }),
    });
  }

  discuss() {
    const { sender, worker } = this.task;
    for (let left = 2 + this.random.below(4); left > 0; left--) {
      const [speaker, listener] = left % 2 === 0 ? [worker, sender] : [sender, worker];
      this.step(speaker, "comment", "pending", listener);
    }
  }

  /** Its `reader` sees the news in most cases. */
  step(actor, action, status, reader, details) {
    const { journal, task } = this;
    const body = action === "claim" ? undefined : this.words();
    journal.commit(actor, { type: "task.changed", task: task.id, action, status, body, ...details });
    if (reader && this.random.below(10) < 8)
      journal.commit(reader, { type: "delivery.acknowledged", task: task.id, seq: journal.seq, to: reader.name });
  }

  startRun() {
    const { journal, task } = this;
    const id = `run-${journal.seq + 1}`;
    const place = { project: task.project, workTree: journal.box.project, permissions: "edit" };
    const run = { id, agent: task.worker.name, ...place, chain: id, depth: 1, items: [] };
    journal.commit("agentbridge", { type: "run.started", run }, { type: "run.identified", run: id, conversation: id });
    return { name: run.agent, session: id };
  }

  handIn(run) {
    const { id, sender } = this.task;
    const files = Array.from({ length: 1 + this.random.below(6) }, (_, file) => `src/client${id}/part${file}.ts`);
    const manifest = JSON.stringify(files.map((file) => [file, "0123456789abcdef".repeat(2)]));
    const handIn = {
      workTree: this.journal.box.project,
      commit: "0123456789".repeat(4),
      manifest,
      total: files.length,
    };
    this.step(run, "review", "review_requested", sender, { files, code: { handIn } });
    const last = { agent: run.name, launches: 1, durationMs: 9e4, usage: { inputTokens: 52_000, outputTokens: 2100 } };
    this.journal.commit("agentbridge", { type: "run.ended", run: run.session, summary: "", status: "completed", last });
  }
}
