// Hands out one job, and does what the board asks of the person until that is over.
import { setTimeout as sleep } from "node:timers/promises";

/** Only ends a soak that hangs. */
const PATIENCE_MS = 300_000;
const MOST_NUDGES = 12;

/** Returns what the person was told and has done. Its `fate` is `landed`, `undone`, `canceled` or `stuck`. */
export async function seeThrough(job, { box, server }) {
  const text = `job-${job.number}`;
  const sent = job.isSent
    ? await server.json("POST /api/tasks", { to: "coder", subject: text, land: job.mode })
    : await server.json("POST /api/runs", {
        agent: "coder",
        prompt: text,
        permissions: "edit",
        worktree: true,
        land: job.mode,
      });
  const id = job.isSent ? sent.id : sent.taskIds[0];
  const story = { id, nudges: [] };
  const act = (verb, body = {}) => server.call(`POST /api/tasks/${id}/${verb}`, body);
  const last = ({ thread }, ...kinds) => thread.findLast(({ kind }) => kinds.includes(kind));

  async function atRest() {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(200)) {
      await server.call(`GET /api/tasks/${id}/wait?timeout=20`);
      const task = await server.json(`GET /api/tasks/${id}`);
      const isClosed = ["completed", "failed", "canceled"].includes(task.status);
      const isBeingUndone = last(task, "undo", "undone", "refused")?.kind === "undo";
      if (!isBeingUndone && (isClosed || task.landing?.hold)) return task;
    }
  }

  let wantsUndo = job.kind.startsWith("undone");
  for (let task = await atRest(); task && story.nudges.length < MOST_NUDGES; task = await atRest()) {
    const hold = task.landing?.hold && last(task, "held").body;
    if (task.status === "completed") {
      if (!wantsUndo) return { ...story, fate: "landed", refusal: last(task, "refused")?.body };
      wantsUndo = false;
      await act("undo");
    } else if (task.status === "canceled") {
      if (job.kind === "undone") return { ...story, fate: "undone" };
      story.isLandedAgain = true;
      await act("land");
    } else if (hold && job.kind === "stubborn") {
      await act("cancel");
      // It is refused for as long as a driver has the task.
      for (let tries = 0; tries < 100 && (await box.run(["worktree", "remove", id])).code !== 0; tries++)
        await sleep(1000);
      return { ...story, fate: "canceled", diff: (await box.run(["diff", id])).stdout };
    } else {
      story.nudges.push(hold || last(task, "fail", "abandon").body);
      await (hold && !hold.includes("back to its author")
        ? act("land")
        : act("reopen", { body: `Go on. ${hold || ""}` }));
    }
  }
  return { ...story, fate: "stuck" };
}
