import { join } from "node:path";
import { LAUNCHERS } from "../../../src/hosts/launchers.ts";
import { CHECKOUT } from "../../support/scratch.js";
import { HOSTS } from "../hosts/pinned.js";

export const LEVELS = ["read-only", "plan", "edit", "full"];
/** A red square of 32 pixels. Some hosts decode an image, and drop a broken one. */
const PICTURE =
  "iVBORw0KGgoAAAANSUhEUgAAACAAAAAgAQMAAABJtOi3AAAAA1BMVEX/AAAZ4gk3AAAADElEQVR42mNgGNwAAACgAAGO+7G0AAAAAElFTkSuQmCC";
const SPARE = { command: "sh", args: ["-c", "echo The spare answers"], permissions: LEVELS };
export const EXTRA_SERVER = {
  command: process.execPath,
  args: [join(CHECKOUT, "test", "real", "contract", "extra-server.cjs")],
  env: { EXTRA_WORD: "quince" },
};

/**
 * The agent under test: a descriptor with its defaults filled in. Only `agent` is required.
 *
 * - `agent`: the name to ask. `launcher`: its key in `LAUNCHERS`. `host`: the rig's host that runs. Both default to it.
 * - `format`: instead of `host`, the wire format of a plain model, which has no tools.
 * - `config({ box, rig, url })`: its entry under `agents`. `prepare({ box, rig, url })`: anything else to be done first,
 *   such as settings in which the user allows everything.
 * - `model` and `effort`: values to pass. `modelSent` is the name that the provider gets, if that differs, and
 *   `effortSent` a pattern for the effort in the request's body.
 * - `usage`: "some" if the host counts side requests too, or "none". `retryAfter`: the seconds that a 429 asks for.
 * - `window`: the size of that model's context, if the host tells.
 * - `writes(file)`: the tool calls that try to write. Instead of a call, an entry may be a function of the turn.
 * - `writeCall(file)`, `shellCall(command)`, `mcpCall(server, tool, input)`: where the host's own do not fit.
 * - `notOffered`: like `lacks`, for what is refused only once the agent has started and said what it can do.
 * - `webTools`: a pattern that matches the body of a request only if it offers web tools.
 * - `expectRequest(request)`: more assertions on the first request of the run that has every option.
 */
export function subjectOf(descriptor) {
  const { agent, launcher = agent, host = agent, format } = descriptor;
  const tools = format ? {} : HOSTS[host];
  const lacks = { ...LAUNCHERS[launcher].lacks, ...descriptor.notOffered };
  const has = (feature) => !(feature in lacks);
  const subject = {
    effort: "high",
    shellCall: tools.shellCall,
    writeCall: tools.writeCall,
    writes: (file) => (format ? [] : [subject.shellCall(`echo 6 > ${file}`), subject.writeCall(file)]),
    mcpCall: (server, tool, input) =>
      JSON.parse(JSON.stringify(tools.mcpCall(tool, input)).replace("agentbridge", server)),
    ...descriptor,
    host,
    lacks,
    has,
    hasTools: !format,
    isStateless: LAUNCHERS[launcher].isStateless,
    lowestLevel: LEVELS.find(has),
  };
  return subject;
}

/** Sets the agent up on a scratch machine. `ask` and `askUnattended` take the prompt and the options. */
export async function install(subject, { box, rig }, { withServer = subject.has("mcp") } = {}) {
  const { agent, host, format } = subject;
  if (format && !rig.model(host)) await rig.addModel(host, format, { isPlainChat: true });
  const model = rig.model(host);
  const machine = { box, rig, url: model.url };
  await subject.prepare?.(machine);
  const entry = { ...(await subject.config?.(machine)), ...(withServer && { mcpServers: { extra: EXTRA_SERVER } }) };
  box.configure({ ceiling: "full", agents: { [agent]: entry, spare: SPARE } });

  const withLevel = (args) => (args.includes("--permissions") ? args : [...args, "--permissions", subject.lowestLevel]);
  return {
    model,
    ask: (...args) => rig.ask(host, [agent, ...withLevel(args)]),
    /** For a run in which the test does not play the model. */
    async askUnattended(...args) {
      const { code, stdout } = await box.run(["ask", agent, ...withLevel(args), "--json"]);
      return { exitCode: code, ...JSON.parse(stdout) };
    },
  };
}

/** The arguments that ask for each feature. */
export function optionsOf(subject, box) {
  return {
    ...Object.fromEntries(LEVELS.map((level) => [level, ["--permissions", level]])),
    model: ["--model", subject.model ?? "another-model"],
    effort: ["--effort", subject.effort],
    "system-prompt": ["--system-prompt", "Speak like a lighthouse keeper."],
    images: ["--attach", box.write(join(box.project, "square.png"), Buffer.from(PICTURE, "base64"))],
    offline: ["--offline"],
    ephemeral: ["--ephemeral"],
    "max-tokens": ["--max-tokens", "1000000"],
    "max-cost": ["--max-cost", "100"],
  };
}
