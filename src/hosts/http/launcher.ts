import type { Launcher } from "../launch/launcher.ts";

const NO_TOOLS = "Plain chat has no tools. Give the model some with a harness, such as --harness pi.";

export const http: Launcher = {
  title: "An HTTP model",
  lacks: {
    edit: NO_TOOLS,
    full: NO_TOOLS,
    mcp: NO_TOOLS,
    wake: 'Plain chat has no tools to reach the board with. Set "harness" for it in config.json.',
    harness: "It is a model, and has no tools to lend.",
    "max-tokens": "A server counts the tokens only when it has answered. Use --max-time.",
    "max-cost": "A server does not say what an answer will cost. Use --max-time.",
  },
  isStateless: true,
  measures: true,
  objection: ({ model }) =>
    model ? undefined : 'An HTTP model has no default. Name one, as in AGENT:MODEL, or set "model" in config.json.',
  launch: async (request, context) => (await import("./chat.ts")).chat(request, context),
};
