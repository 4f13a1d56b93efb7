import { BridgeError } from "../../base/errors.ts";
import { badInput, checkAgentName, didYouMean } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import { refuseAgents } from "../../context/own-terminal.ts";
import type { Endpoint } from "../../hosts/launch/launcher.ts";
import { LAUNCHERS } from "../../hosts/launchers.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { endpointOf } from "../../runs/rights/runner.ts";
import { type AgentConfig, hostOf, OLLAMA } from "../../settings/config.ts";
import type { Env } from "../../settings/paths.ts";
import { storeAgent } from "../../setup/config-entries.ts";

export interface EndpointRequest extends Pick<AgentConfig, "model" | "api" | "keyVariable" | "harness"> {
  name: string;
  url: string;
}

export interface NamedEndpoint extends EndpointRequest {
  api: Endpoint["api"];
  /** Absent if it needs no key. */
  isKeySet?: boolean;
}

const MAX_URL_CHARACTERS = 2000;
const KEY_ADVICE =
  "Put the key into an environment variable, and give that variable's name: --key-variable MY_API_KEY.";

export function listEndpoints({ config, env }: Context): NamedEndpoint[] {
  return [...new Set([...config.agents.keys(), OLLAMA])].flatMap((name) => {
    const agent = config.agents.get(name) ?? {};
    const url = endpointOf(name, agent, env)?.url;
    return url && URL.canParse(url) ? described(name, url, agent, env) : [];
  });
}

/** An endpoint of the same name is defined anew, so that its key never follows it to another address unasked. */
export async function addEndpoint(
  context: Context,
  request: EndpointRequest,
): Promise<NamedEndpoint & { isNew: boolean }> {
  const { config, env, paths } = context;
  // Whoever defines an endpoint can have any variable's value sent to any address.
  refuseAgents(context, "the endpoints");
  // A name and an address in the wrong order must not be printed either.
  if (request.name.includes("://")) throw badInput("The name comes before the address.", "Swap the two.");
  const name = checkAgentName(request.name);
  const known = config.agents.get(name);
  if (!known?.url && (name === HUMAN || known?.command || known?.host || hostOf(name, config))) {
    throw new BridgeError("CONFLICT", `${name} is the name of another kind of agent.`, "Choose another name.");
  }
  const settings = {
    url: checkUrl(request.url),
    api: request.api,
    model: checkModel(request.model),
    keyVariable: request.keyVariable === undefined ? undefined : checkVariable(request.keyVariable, env),
    harness: request.harness === undefined ? undefined : checkHarness(request.harness),
  };
  await storeAgent(name, settings, paths);
  return { ...described(name, settings.url, { ...known, ...settings }, env), isNew: !known?.url };
}

export async function removeEndpoint(context: Context, input: string): Promise<string> {
  refuseAgents(context, "the endpoints");
  const name = checkAgentName(input);
  if (!context.config.agents.get(name)?.url) {
    const names = listEndpoints(context).map((endpoint) => endpoint.name);
    const hint = name === OLLAMA ? " That one is built in." : didYouMean(name, names);
    const message = `config.json has no endpoint named ${name}.${hint}`;
    throw new BridgeError("NOT_FOUND", message, "Run `agentbridge endpoint list` to see them.");
  }
  await storeAgent(name, undefined, context.paths);
  return name;
}

function described(name: string, url: string, agent: AgentConfig, env: Env): NamedEndpoint {
  const { api = "openai", model, keyVariable, harness } = agent;
  const isKeySet = keyVariable === undefined ? undefined : Boolean(agent.env?.[keyVariable] ?? env[keyVariable]);
  // One that was written by hand may hold a password.
  const { origin, pathname } = new URL(url);
  return { name, url: origin + pathname.replace(/\/$/, ""), api, model, keyVariable, harness, isKeySet };
}

/** Never repeats the address, which may hold a key. */
function checkUrl(input: string): string {
  const url = input.trim();
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url) || url.length > MAX_URL_CHARACTERS) {
    throw badInput(
      "The address must be a URL that starts with http:// or https://, of up to 2,000 characters.",
      "Write it like http://localhost:8080/v1.",
    );
  }
  const { username, password, search, hash } = new URL(url);
  if (!username && !password && !search && !hash) return url;
  throw badInput("The address may have no user, password, ? or #: keys are never stored.", KEY_ADVICE);
}

function checkModel(model: string | undefined): string {
  if (model && /^\w[\w.:/@+[\]-]{0,199}$/.test(model)) return model;
  throw badInput(
    model ? `${quoted(model, 60)} is not a model's name.` : "An endpoint needs a model.",
    "Add --model with the server's name for it: one word of up to 200 characters.",
  );
}

/** Many keys would be valid names, so one that is not set must also look like a name. */
function checkVariable(name: string, env: Env): string {
  const isPlausible =
    Object.hasOwn(env, name) || (!/[a-z]|[A-Z\d]{20}/.test(name) && !Object.values(env).includes(name));
  if (/^[A-Za-z_]\w{0,127}$/.test(name) && isPlausible) return name;
  throw badInput(
    "--key-variable takes a variable's name, with no $. This may be a key, and was not stored.",
    KEY_ADVICE,
  );
}

function checkHarness(input: string): string {
  const able = HOSTS.map(({ name }) => name).filter((name) => LAUNCHERS[name] && !LAUNCHERS[name].lacks.harness);
  const name = input.toLowerCase();
  if (able.includes(name)) return name;
  throw badInput(`${quoted(input, 40)} cannot be a harness.`, `Choose from: ${able.join(", ")}.`);
}
