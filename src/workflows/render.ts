// Fills a step's texts with what the steps before it have given.

import { encode } from "@toon-format/toon";
import { exactValueIn, jsonIn } from "../base/answer.ts";
import { exactJson, isLongNumber } from "../base/exact-json.ts";
import { SYSTEM } from "../base/names.ts";
import { quoted, quotedBlock, shorten } from "../base/text.ts";
import { valueAt } from "../hosts/common/host.ts";
import { wholeText } from "../store/board-store.ts";
import { STEP_REFERENCE } from "./check-steps.ts";
import { type Flow, outcomeOf, taskOf } from "./flow.ts";
import type { Step } from "./graph.ts";
import { fill, type Givens, givenValue, placeholdersIn } from "./template.ts";

/** Several of these still fit into one prompt. */
const MAX_VALUE_CHARACTERS = 100_000;

/** For an agent, what others wrote is quoted and attributed. The person, and a condition, get it as it is. */
export async function render(
  template: string,
  givens: Givens,
  flow: Flow,
  reader: "agent" | "person",
): Promise<string> {
  const values = new Map<string, string>();
  for (const name of new Set(placeholdersIn(template))) {
    const given = givenValue(name, givens);
    values.set(name, given === undefined ? await lateValue(name, flow, reader) : [given].flat().join(" "));
  }
  return fill(template, (name) => values.get(name) ?? "");
}

async function lateValue(name: string, flow: Flow, reader: "agent" | "person"): Promise<string> {
  const block = (heading: string, text: string, rest: string) => {
    if (reader === "person" || text === "") return text;
    const cut = text.length > MAX_VALUE_CHARACTERS ? `\n(It is cut short. ${rest})` : "";
    return `\n${heading}:\n${quotedBlock(shorten(text, MAX_VALUE_CHARACTERS))}${cut}\n`;
  };
  if (name === "diff") {
    const diff = flow.started.hasWorktree
      ? await (await import("./worktree.ts")).diffOfWorktree(flow, MAX_VALUE_CHARACTERS + 1)
      : await (await import("./snapshots.ts")).diffSinceStart(flow, MAX_VALUE_CHARACTERS + 1);
    return block(
      "The changes since the workflow started",
      diff || "Nothing has changed.",
      "Read the files for the rest.",
    );
  }

  const [, id = "", field, path = ""] = STEP_REFERENCE.exec(name) ?? [];
  const steps = flow.graph.byId.get(id) ?? [];
  const parts: string[] = [];
  for (const [number, step] of steps.entries()) {
    const { result, error, by, task } = await readOutcome(step, flow);
    const hasData = step.spec.schema && field !== "error" && jsonIn(result);
    const said = field === "error" ? error : result;
    const value = hasData ? valueAt(exactValueIn(result), ...path.split(".").slice(1)) : said;
    const text = typeof value === "object" && !isLongNumber(value) ? structured(value, flow) : String(value ?? "");
    const isWord = path !== "" && !text.includes("\n") && text.length <= 200 && steps.length === 1;
    if (isWord && reader === "agent") return typeof value === "string" && text !== "" ? quoted(text) : text;
    const whose =
      field === "error" ? "Why it failed" : by === SYSTEM ? "Its output" : `${quoted(by, 80).slice(1, -1)} wrote`;
    const heading = `${steps.length > 1 ? `Number ${number + 1} of step` : "Step"} ${id}. ${whose}`;
    parts.push(block(heading, text, `\`agentbridge show ${task} --full\` has all of it.`));
  }
  return parts.filter(Boolean).join(reader === "person" ? "\n\n" : "");
}

export async function readOutcome(step: Step, flow: Flow) {
  const { store } = flow.supervisor;
  const task = await taskOf(flow, step);
  const { result = "", error = "", by = "" } = task ? outcomeOf(task) : {};
  return { result: await wholeText(store, result), error: await wholeText(store, error), by, task: task?.id };
}

function structured(value: unknown, { started }: Flow): string {
  const json = exactJson(value);
  // TOON has no spelling for a long number, so a value that holds one stays JSON.
  return started.contractFormat === "toon" && json === JSON.stringify(JSON.parse(json)) ? encode(value) : json;
}
