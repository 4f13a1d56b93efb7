// Cline's ACP messages leave out what a level is judged by, so they are completed before our client reads them.
import { pathsIn } from "../common/edits.ts";
import { textAt, valueAt } from "../common/host.ts";
import { listAt } from "../launch/stream.ts";

type Message = Record<string, unknown>;

/** Where its own kind would make a tool's rights wider or narrower than they are. A skill is only text. */
const KINDS: Record<string, string> = { apply_patch: "edit", skills: "read", spawn_agent: "other" };

/** `model` is added to those that it offers, since it takes any, and lists only those of its catalogue. */
export function inPlainAcp(message: Message, model: string | undefined): Message {
  const params = message.params as Message | undefined;
  for (const key of ["toolCall", "update"]) {
    if (textAt(params, key, "toolCallId")) return { ...message, params: { ...params, [key]: callOf(params?.[key]) } };
  }
  const options = listAt(message, "result", "configOptions");
  if (!model || options.length === 0) return message;
  const configOptions = options.map((option) =>
    textAt(option, "category") === "model"
      ? { ...(option as object), options: [{ value: model, name: model }] }
      : option,
  );
  return { ...message, result: { ...(message.result as object), configOptions } };
}

/** What one call would run, a line for each command. Undefined for any input that may mean more than that. */
export function commandOf(input: unknown): string | undefined {
  const commands = listAt(input, "commands");
  const isPlain = Object.keys(input ?? {}).length === 1 && commands.every((command) => typeof command === "string");
  return (isPlain && commands.join("\n")) || undefined;
}

function callOf(call: unknown): unknown {
  const [input, output] = [valueAt(call, "rawInput"), valueAt(call, "rawOutput")];
  // The title is the tool's name, and then the start of its input.
  const name = textAt(call, "title")?.split(":")[0];
  if (!name) {
    const text = typeof output === "string" ? output : JSON.stringify(output);
    return { ...(call as object), content: text && [{ type: "content", content: { type: "text", text } }] };
  }
  const kind = (Object.hasOwn(KINDS, name) && KINDS[name]) || textAt(call, "kind");
  const plain = { ...(call as object), title: name, kind };
  if (kind === "execute") {
    const command = commandOf(input);
    // Under another key, the input is shown to the person whole, and is taken for no listed command.
    return { ...plain, title: command ?? name, name, rawInput: command ? { command } : { input } };
  }
  if (kind !== "edit") return plain;
  const paths = pathsIn(
    name === "apply_patch" ? { patchText: textAt(input, "input") ?? input } : { path: textAt(input, "path") },
  );
  return { ...plain, locations: paths.map((path) => ({ path })) };
}
