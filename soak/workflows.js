// Workflows of an agent's step and a command, both played by stand-ins. A workflow's name is in all that it starts.
import { answerOf, startIn } from "./faces.js";
import { PROJECTS } from "./machine.js";

export const WORKFLOWS = {
  "workflow that is waited for": (soak) => start(soak, {}),
  "workflow that is detached": (soak) => start(soak, { isDetached: true }),
  "workflow with an approval": (soak) => start(soak, { isDetached: true, hasApproval: true }),
  "workflow whose driver is killed": (soak) =>
    start(soak, { isDetached: soak.random.below(2) === 0, killAt: soak.random.pick(["stepper", "command"]) }),
};

function start(soak, plan) {
  const { box, ledger, random } = soak;
  const workflow = `w${ledger.workflows.length + 1}w`;
  const project = random.pick(PROJECTS);
  ledger.workflows.push({ name: workflow, project, start: Date.now(), ...plan });
  const steps = [
    { id: "agent", agent: "stepper", permissions: "edit", prompt: workflow },
    ...(plan.hasApproval ? [{ id: "approval", approval: "Go on?" }] : []),
    { id: "command", run: ["stand-in", "command", workflow] },
  ].map((step, index, all) => ({ ...step, after: index > 0 ? [all[index - 1].id] : [] }));
  const file = box.write(`workflows/${workflow}.json`, JSON.stringify({ name: workflow, steps }));
  const args = ["workflow", "run", file, ...(plan.isDetached ? ["--detach"] : [])];
  return asPerson(soak, project, { verb: "workflow", workflow }, args);
}

export function playStep(run, { ledger }) {
  const workflow = ledger.workflows.find(({ name }) => name === run.workflow);
  if (workflow.killAt !== run.name) return;
  workflow.killAt = undefined;
  run.signalSupervisor("SIGKILL");
}

/** The person approves what the desktop asks them to, from the shell of whichever project they are in. */
export async function approveIfAsked({ task, title }, soak) {
  const workflow = soak.ledger.workflows.find(({ name }) => title.endsWith(`${name}: approval`));
  if (!workflow || workflow.isApproved) return;
  workflow.isApproved = true;
  const args = ["review", task, "--verdict", "approve", "--project", workflow.project];
  await asPerson(soak, soak.random.pick(PROJECTS), { verb: "approve", workflow: workflow.name }, args);
}

/** The disk is never full for these, as a workflow is not safe to start twice. */
function asPerson({ box, ledger }, project, request, args) {
  return ledger.record({ as: "human", face: "cli", ...request }, async () => {
    const child = startIn(box, project, [...args, "--json"], { env: { FAULTS: "[]" } });
    return answerOf(request.verb, await child.ended);
  });
}
