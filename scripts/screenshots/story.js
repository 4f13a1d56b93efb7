// A week in the project `shop`, played through the built CLI.
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { until } from "../../test/support/scratch.js";

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

const QUESTIONS = [
  "Why is the cart total off by a cent?",
  "List the queries that the product page makes",
  "Which routes have no test?",
  "Summarise what changed in checkout this week",
  "Find the unused exports in src/catalog",
  "Explain how a refund reaches the ledger",
  "Check the last migration for long locks",
];
const FEATURE = `name: feature
description: Plan, weigh the risks, ask me, then build and review
steps:
  - id: plan
    agent: claude
    prompt: "Write a short plan: {{task}}"

  - id: risks
    after: plan
    agent: gemini
    prompt: "List the risks of this plan: {{steps.plan.result}}"

  - id: test-cases
    after: plan
    agent: codex
    prompt: "List the test cases for this plan: {{steps.plan.result}}"

  - id: go-ahead
    after: [risks, test-cases]
    approval: "Build this? {{steps.plan.result}}"

  - id: build
    after: go-ahead
    agent: codex
    permissions: edit
    prompt: "{{task}} {{steps.plan.result}} {{steps.review.error}}"

  - id: review
    after: build
    agent: claude
    prompt: "Review the change: {{steps.build.result}}"
    loop: { to: build, max: 2 }
`;

/** Returns the ids of what has a view of its own. */
export async function playStory(box) {
  const story = new Story(box);
  await earlierRuns(story);
  const ids = { ...(await tasks(story)), ...(await workflow(story)), ...(await todaysRuns(story)) };
  await advice(story);
  return { ...ids, ...(await liveRun(story)) };
}

class Story {
  #plays = [];

  constructor(box) {
    this.box = box;
    Object.assign(box.env, { STORY_CLOCK: join(box.root, "clock"), STORY_PLAYS: join(box.root, "plays.json") });
    box.env.STORY_HOST_INPUT = here("../../test/support/host-input.cjs");
    box.env.NODE_OPTIONS = `--require ${JSON.stringify(here("clock.cjs"))}`;
    const standIn = `#!/usr/bin/env node\n${readFileSync(here("stand-in.cjs"))}`;
    for (const host of ["claude", "codex", "gemini"]) box.write(join(box.bin, host), standIn, 0o755);
    box.configure({});
  }

  ago(ms) {
    renameSync(this.box.write("clock.next", String(ms)), this.box.env.STORY_CLOCK);
  }

  /** Without an `answer` or an `error`, the agent stays at work. */
  script(agent, prompt, play) {
    this.#plays.push({ agent, prompt, seconds: 40, tokens: 18_000, ...play });
    this.box.write(this.box.env.STORY_PLAYS, JSON.stringify(this.#plays));
    return [agent, prompt];
  }

  /** `command` is split at spaces, and `flags` are its options by name. */
  as(name, command, flags = {}) {
    const options = Object.entries(flags).flatMap(([flag, value]) => [`--${flag}`, value]);
    return this.box.json([...command.split(" "), ...options, "--as", name]);
  }

  async send(from, to, subject, flags) {
    return (await this.as(from, "send --no-wake", { ...(to && { to }), subject, ...flags })).id;
  }
}

async function earlierRuns(story) {
  let count = 0;
  for (const [day, names] of [
    "claude codex",
    "claude codex gemini codex",
    "codex claude gemini",
    "claude claude codex gemini codex",
    "codex gemini claude",
    "claude codex claude gemini codex",
  ].entries()) {
    story.ago((6 - day) * DAY);
    for (const agent of names.split(" ")) {
      const prompt = QUESTIONS[count++ % QUESTIONS.length];
      const size = { seconds: 25 + ((count * 37) % 130), tokens: 21_000 + ((count * 7919) % 48_000) };
      const play = { ...size, answer: "It is in src/cart/total.ts." };
      const isLimited = agent === "codex" && count % 3 === 0;
      const error = isLimited ? "You have hit your usage limit." : count % 13 === 0 && "The stream was cut off.";
      story.script("claude", prompt, play);
      await story.box.run([
        "ask",
        ...story.script(agent, prompt, { ...play, error }),
        ...(isLimited ? ["--fallback", "claude"] : []),
      ]);
    }
  }
}

async function tasks(story) {
  const { box } = story;
  const take = async (from, to, subject, flags) => {
    const id = await story.send(from, to, subject, flags);
    await story.as(to, `claim ${id}`);
    return id;
  };
  story.ago(190 * MINUTE);
  await story.as("human", "agents add claude", { skills: "planning,review", strengths: "Design and careful reviews" });
  await story.as("human", "agents add codex", { skills: "backend,tests", strengths: "Long changes with tests" });
  await story.as("human", "agents add gemini", { skills: "research,docs" });
  await story.as("codex", `done ${await take("claude", "codex", "Round the cart total once, at the end")}`, {
    result: "Fixed, with a test for three items at 0.335.",
    files: "src/cart/total.ts",
  });
  await story.as("gemini", `done ${await take("human", "gemini", "Document the refund webhook")}`, {
    result: "It is in docs/refunds.md.",
  });
  await story.as("gemini", `fail ${await take("claude", "gemini", "Reproduce the Safari checkout freeze")}`, {
    body: "There is no Safari here.",
  });
  await story.as("human", `cancel ${await story.send("human", "codex", "Try the new bundler")}`);

  story.ago(26 * MINUTE);
  const task = await story.send("human", "codex", "Retry failed card payments", {
    body: "About 2% of charges fail with a timeout from the gateway, and the order is lost. Retry them, and never charge twice.",
    files: "src/pay/charge.ts,test/pay/charge.test.ts",
    priority: "urgent",
  });
  await box.hook("codex", "SessionStart", "codex-window");
  await box.hook("codex", "UserPromptSubmit", "codex-window");
  await story.as("codex", `claim ${task}`);
  const coupons = await take("claude", "codex", "Stack coupons in a fixed order", { reviewer: "claude" });
  await story.as("codex", `done ${coupons} --no-wake`, { result: "Percentages come first, then amounts." });
  await story.as("claude", `review ${coupons} --no-wake`, {
    verdict: "changes",
    body: "A total can still go below zero.",
  });
  story.ago(18 * MINUTE);
  await story.as("claude", `comment ${task} --no-wake`, {
    body: "The gateway takes an idempotency key. The order's id would do.",
  });
  const search = await take("human", "claude", "Move product search to the new index", { reviewer: "human" });
  await take("human", "claude", "Split the checkout form into steps");
  const images = await take("claude", "gemini", "Serve product images as AVIF");
  await story.send("claude", "codex", "Add a load test for checkout", { after: task });
  await story.send("human", undefined, "Translate the order e-mails into German");
  await story.send("claude", "gemini", "Write the release notes for 2.4");
  story.ago(12 * MINUTE);
  await story.as("claude", `done ${search}`, {
    result:
      "Search now reads the new index, and its median falls from 340 ms to 45 ms. The old path stays behind a flag for one release.",
    files: "src/search/query.ts,src/search/flags.ts",
  });
  await story.as("codex", `question ${task}`, {
    body: "Should a declined card be retried too, or only timeouts? Retrying declines can raise our fraud score with the gateway.",
  });
  await story.as("gemini", `question ${images} --no-wake`, { body: "Do we keep the JPEGs for old browsers?" });
  // Nothing here can launch it.
  await story.as("human", "agents add opencode");
  await story.as("human", "send", { to: "opencode", subject: "Upgrade the payment SDK to version 9" });
  return { task };
}

async function workflow(story) {
  const { box } = story;
  box.write(join(box.config, "..", "workflows", "feature.yaml"), FEATURE);
  story.script("claude", "Write a short plan", {
    answer: "Keep a wish list for each account, add a heart to the product card, and merge a guest's list at sign-in.",
  });
  story.script("gemini", "List the risks", { answer: "Merging at sign-in can make duplicates.", seconds: 0 });
  story.script("codex", "List the test cases", { answer: "Add, remove, merge, and a product that is withdrawn." });
  const { workflowId } = await story.as("human", "workflow run feature --detach", { task: "Add a wish list" });
  await until(async () =>
    (await box.json(`workflow show ${workflowId}`)).steps.some(({ status }) => status === "review_requested"),
  );
  return { workflow: workflowId };
}

async function todaysRuns(story) {
  const { box } = story;
  const child = (agent, prompt, answer) => ({ ask: story.script(agent, prompt, { answer, seconds: 30 }) });
  const fix = story.script("claude", "Fix the stock count that goes negative", {
    steps: [
      "I will start with the place where stock is taken.",
      ["read", "src/stock/reserve.ts", "export async function reserve(sku, amount) { … }"],
      ["shell", "npm test -- stock", "FAIL two orders at once: expected 0, got -1", true],
      "The count is read and written in two statements, so two orders can both take the last item. One conditional update closes that gap.",
      ["edit", "src/stock/reserve.ts", "Updated."],
      ["edit", "test/stock/reserve.test.ts", "Updated."],
      ["shell", "npm test -- stock", "14 passed"],
      child("codex", "Review the stock fix", "It is sound."),
      child("gemini", "Find other racy updates", "There are none."),
    ],
    answer:
      "Stock is now taken in one conditional update, and a test places 50 orders at once. Codex has reviewed it, and Gemini found no other such update.",
    seconds: 95,
    tokens: 86_400,
  });
  const { runId } = await box.json(["ask", ...fix, "--permissions", "edit"]);
  story.ago(4 * MINUTE);
  return { run: runId };
}

/** Last, as a leap of the clock would have it taken for lost. */
async function liveRun(story) {
  const { box } = story;
  const speedUp = story.script("codex", "Speed up the order history page", {
    steps: [
      ["read", "src/orders/history.ts", "export function history(account) { … }"],
      "It makes one query for each order. I will load the lines together.",
      ["edit", "src/orders/history.ts"],
      ["shell", "npm test -- orders", "31 passed"],
    ],
    seconds: 0,
  });
  const live = await box.json(["dispatch", ...speedUp, "--permissions", "edit"]);
  return { liveRun: live.runId };
}

async function advice(story) {
  const { box } = story;
  await story.as("human", "guide --no-wake", {
    directive: "Release 2.4 is cut on Thursday. Finish what is open before you start anything new.",
    question: "What will not be ready by then?",
  });
  await story.as("claude", "guidance ack");
  await story.as("codex", "guidance");
  await story.as("human", "guide --no-wake", {
    to: "codex",
    priority: "urgent",
    directive: "Use only the gateway's sandbox for the payment tests.",
    approve: "Add the sandbox's URL to .env.example",
  });
  await story.as("claude", "checkpoint", {
    summary: "Search is handed in, and two of the three checkout steps work.",
    next: "The address step, then its tests.",
    answer: "The German e-mails.",
  });
  await story.as("gemini", "checkpoint", {
    summary: "The images are converted, but I cannot upload them.",
    blocker: "The staging bucket refuses my key with 403.",
  });
  story.ago(0);
  await box.hook("codex", "UserPromptSubmit", "codex-window");
  for (const event of ["SessionStart", "UserPromptSubmit", "Stop", "Stop"])
    await box.hook("claude", event, "claude-window");
}
