// A run's events as the blocks that its view shows. They come from the data folder, so no field's type is relied on.
import { shorten } from "../../base/text.ts";

/** A run may have 64 MiB of events, which no page can hold. */
const MAX_BLOCKS = 400;
const MAX_CHARACTERS = 200_000;
const MAX_DETAIL_CHARACTERS = 4000;

export interface Block {
  key: number;
  kind: "text" | "thinking" | "tool" | "note" | "trouble";
  /** For a tool, its input. */
  text: string;
  tool?: { id: unknown; name: string; gist: string; state: "open" | "done" | "failed" | "denied"; output: string };
}

type Fields = Record<string, unknown>;

export class Transcript {
  readonly blocks: Block[] = [];
  toolCalls = 0;
  /** Its start has been dropped. */
  isCut = false;
  #keys = 0;
  #characters = 0;

  add(event: Fields): void {
    const { type } = event;
    if (type === "text" || type === "thinking") this.#say(type, asText(event.text));
    else if (type === "tool") this.#call(event, "open");
    else if (type === "denied") this.#deny(event);
    else if (type === "tool_result") this.#finish(event);
    else this.#note(event);
    this.#trim();
  }

  #push(block: Omit<Block, "key">): void {
    this.blocks.push({ ...block, key: this.#keys++ });
    this.#characters += block.text.length;
  }

  #say(kind: "text" | "thinking", text: string): void {
    if (this.blocks.at(-1)?.kind !== kind) this.#push({ kind, text: "" });
    const last = this.blocks.at(-1);
    if (last) last.text += text;
    this.#characters += text.length;
  }

  #call({ id, name, input }: Fields, state: "open" | "denied"): void {
    this.toolCalls++;
    const tool = { id, name: detail(name), gist: gistOf(input), state, output: "" } as const;
    this.#push({ kind: "tool", text: detail(input), tool });
  }

  /** A denial comes before its call's result or after it, and mostly without the call's id. */
  #deny(event: Fields): void {
    const [name, gist] = [detail(event.name), gistOf(event.input)];
    const calls = this.blocks.flatMap(({ tool }) => (tool?.state === "open" || tool?.state === "failed" ? tool : []));
    const call =
      calls.findLast(({ id }) => id !== undefined && id === event.id) ??
      calls.findLast((one) => one.gist === gist && (one.name === name || one.state === "open")) ??
      calls.findLast((one) => one.name === name && one.state === "open");
    if (call) call.state = "denied";
    else this.#call(event, "denied");
  }

  #finish({ id, isError, output }: Fields): void {
    const tool = this.blocks.findLast(
      ({ tool }) => tool && tool.id === id && tool.output === "" && isUnended(tool),
    )?.tool;
    if (!tool) return;
    tool.output = detail(output);
    if (tool.state === "open") tool.state = isError ? "failed" : "done";
  }

  #note(event: Fields): void {
    const [agent, from, to, message] = [event.agent, event.from, event.to, event.message].map(detail);
    const notes = new Map<unknown, Omit<Block, "key">>([
      ["start", { kind: "note", text: `${agent} started` }],
      ["repair", { kind: "note", text: `Asked to mend its answer: ${message}` }],
      ["retry", { kind: "note", text: `Trying again: ${message}` }],
      ["fallback", { kind: "note", text: `${to} takes over from ${from}: ${message}` }],
      ["error", { kind: "trouble", text: `${message}` }],
      ["truncated", { kind: "trouble", text: "Its later events were not kept, as there were too many." }],
    ]);
    const note = notes.get(event.type);
    if (note) this.#push(note);
  }

  #trim(): void {
    for (let [first] = this.blocks; first; [first] = this.blocks) {
      const excess = this.blocks.length > MAX_BLOCKS ? first.text.length + 1 : this.#characters - MAX_CHARACTERS;
      if (excess <= 0) return;
      this.isCut = true;
      this.#characters -= Math.min(excess, first.text.length);
      if (excess >= first.text.length) this.blocks.shift();
      else first.text = first.text.slice(excess);
    }
  }
}

/** One that is denied may still get a result, with the reason. */
function isUnended({ state }: NonNullable<Block["tool"]>): boolean {
  return state === "open" || state === "denied";
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : value == null ? "" : JSON.stringify(value, null, 2);
}

function detail(value: unknown): string {
  return shorten(asText(value), MAX_DETAIL_CHARACTERS);
}

/** The argument that says most about a call. */
function gistOf(input: unknown): string {
  const fields: Fields = typeof input === "object" && input ? { ...input } : { input };
  const patched = Array.isArray(fields.changes) && fields.changes.map((change) => change?.path).join(", ");
  const candidates = [fields.command, fields.file_path, fields.path, fields.pattern, patched, ...Object.values(fields)];
  return shorten(candidates.find((value) => typeof value === "string") ?? "", 200);
}
