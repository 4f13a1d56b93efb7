import type { Launcher } from "../launch/launcher.ts";

/** What only the agent can tell, such as whether it forks sessions, is refused once it has started. */
export const acp: Launcher = {
  title: "An ACP agent",
  lacks: {
    offline: "ACP cannot take an agent's web tools away. Turn them off in the agent's own settings.",
    ephemeral: "ACP cannot keep an agent from saving a session.",
    "max-tokens": "An ACP agent counts the tokens only when it has answered. Use --max-time.",
    "max-cost": "An ACP agent need not report its cost. Use --max-time.",
    harness: "ACP cannot point an agent at another server. Use a host such as pi.",
  },
  // The protocol says the same of the tokens, but the agents count those for each prompt.
  cumulative: ["costUsd"],
  measures: true,
  launch: async (request, context) => (await import("./client.ts")).prompt(request, context),
};
