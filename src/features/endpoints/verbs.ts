import { arg } from "../../args/arg.ts";
import type { CommandOffer } from "../../verbs/verb.ts";
import { lazy, verb } from "../../verbs/verb.ts";

const code = () => import("./handlers.ts");
const name = arg.text("the agent's name", { isRequired: true });

const ENDPOINT: CommandOffer = {
  heading: "Running agents",
  summary: "List, add or remove the HTTP models that you can ask",
  examples: [
    "endpoint add local http://localhost:8080 --model qwen3",
    "endpoint add router https://openrouter.ai/api/v1 --model qwen/qwen3-coder --key-variable OPENROUTER_API_KEY",
    "endpoint list",
    "endpoint remove local",
  ],
};

export const ENDPOINT_VERBS = [
  verb({ name: "endpoint list", summary: "List the HTTP models", cli: ENDPOINT, run: lazy(code, "list") }),
  verb({
    name: "endpoint add",
    summary: "Add an HTTP model",
    args: {
      name,
      url: arg.text("the server's address", { isRequired: true }),
      model: arg.text("the model to ask unless a run names another", { placeholder: "model" }),
      api: arg.choice(["openai", "anthropic"], "openai by default", { placeholder: "style" }),
      keyVariable: arg.text("the environment variable that holds the key", { placeholder: "variable" }),
      harness: arg.text("the host that gives the model tools, such as pi", { placeholder: "host" }),
    },
    words: ["name", "url"],
    cli: ENDPOINT,
    run: lazy(code, "add"),
  }),
  verb({
    name: "endpoint remove",
    summary: "Remove an HTTP model",
    args: { name },
    words: ["name"],
    cli: ENDPOINT,
    run: lazy(code, "remove"),
  }),
];
