import { mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { markOf } from "../../src/worktree/mark.ts";
import { Team } from "../support/fakes.js";
import { Checkout, test as withGit } from "../worktree/repository.js";
import { approvalOn, flow, READER } from "./support.js";

const test = withGit.extend({
  team: async ({ box, shop: _, skip }, use) => {
    const team = new Team(box, skip);
    team.agent("worker", [[{ say: "Done" }]], READER);
    await use(team);
    await team.stop();
  },
}).concurrent;

/** A command that notes its folder, and then an agent. */
function work(box, first) {
  const note = `require("node:fs").appendFileSync(${JSON.stringify(box.write("ran", ""))}, process.cwd())`;
  return [
    { id: "command", after: [first], run: ["node", "-e", note] },
    { id: "agent", after: ["command"], agent: "worker", prompt: "Go" },
  ];
}

const placesOfWork = (box, team) => [readFileSync(join(box.root, "ran"), "utf8"), team.launches[0]?.cwd];

/** Leaves workflow 1 waiting for the approval of task 2. */
async function pause(box, team) {
  flow(box, [{ id: "ask", approval: "Go on?" }, ...work(box, "ask")]);
  await box.json("workflow run flow.yaml --detach");
  await approvalOn(box);
  await team.settled();
}

async function approve(box, team, cwd) {
  await box.json("review 2 --verdict approve", { cwd });
  await team.settled();
}

function move(box) {
  renameSync(box.project, join(box.root, "store"));
  return join(box.root, "store");
}

function anotherRepository(box, folder) {
  mkdirSync(folder);
  new Checkout(box, folder).init();
  return folder;
}

test("a workflow goes on where its repository has moved, though another has the old place", async ({ box, team }) => {
  await pause(box, team);
  const cwd = move(box);
  anotherRepository(box, box.project);
  await approve(box, team, cwd);
  expect(placesOfWork(box, team)).toEqual([cwd, cwd]);
});

test("a workflow follows a move that happens during one of its steps", async ({ box, team }) => {
  const cwd = join(box.root, "store");
  const rename = `require("node:fs").renameSync(process.cwd(), ${JSON.stringify(cwd)})`;
  flow(box, [{ id: "move", run: ["node", "-e", rename] }, ...work(box, "move")]);
  await box.json("workflow run flow.yaml");
  expect(placesOfWork(box, team)).toEqual([cwd, cwd]);
});

test("nothing runs in the old place while the new one is unknown, and a resume goes on there", async ({
  box,
  team,
}) => {
  await pause(box, team);
  const cwd = move(box);
  anotherRepository(box, box.project);
  await approve(box, team, box.home);
  expect(placesOfWork(box, team)).toEqual(["", undefined]);
  await box.json("workflow resume 1", { cwd });
  expect(placesOfWork(box, team)).toEqual([cwd, cwd]);
});

test("the board cannot send a workflow to another folder, and only a resume from that folder can", async ({
  box,
  team,
}) => {
  await pause(box, team);
  const cwd = anotherRepository(box, join(box.root, "other"));
  await box.json("status", { cwd });
  move(box);
  team.writeByHand([{ type: "project.added", name: "shop", root: cwd, mark: markOf(join(cwd, ".git")) }]);
  await approve(box, team, box.home);
  for (const flags of ["", " --project shop"]) {
    const { stderr } = await box.run(`workflow resume 1${flags}`, { cwd: box.home });
    expect(stderr).toContain("has been moved, removed or replaced");
  }
  expect(placesOfWork(box, team)).toEqual(["", undefined]);
  await box.json("workflow resume 1", { cwd });
  expect(placesOfWork(box, team)).toEqual([cwd, cwd]);
});
