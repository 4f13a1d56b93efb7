// For the launchers that are written from documents.
import { LONGEST_ARGUMENT } from "../../platform/facts.ts";
import { FEATURES, type Feature, type Launcher } from "./launcher.ts";

const REASONS: Partial<Record<Feature, string>> = {
  mcp: "takes MCP servers only from its own settings. Add the server there.",
  wake: "cannot be handed the board's tools for one run. Use `agentbridge dispatch`.",
  "max-tokens": "does not report its tokens while it works. Use --max-time.",
  "max-cost": "does not report its cost while it works. Use --max-time.",
  "system-prompt": "has no documented option for it. Put the text into the prompt.",
  harness: "cannot be pointed at an endpoint. Use pi as the harness.",
};

/** Declares a host that lacks whatever its documents do not promise. */
export function unverified(
  title: string,
  has: Feature[],
  reasons: Launcher["lacks"] = {},
): Pick<Launcher, "title" | "isUnverified" | "lacks"> {
  const reasonOf = (feature: Feature) =>
    reasons[feature] ?? `${title} ${REASONS[feature] ?? "has no documented option for it. Leave it out."}`;
  const missing = FEATURES.filter((feature) => !has.includes(feature));
  return {
    title,
    isUnverified: true,
    lacks: Object.fromEntries(missing.map((feature) => [feature, reasonOf(feature)])),
  };
}

/** The reason why a text cannot go on the command line, if there is one. */
export function argumentProblem(title: string, what: string, text = ""): string | undefined {
  if (Buffer.byteLength(text) <= LONGEST_ARGUMENT && !text.includes("\0")) return undefined;
  return `${title} takes ${what} as an argument, of up to ${LONGEST_ARGUMENT} bytes and without NUL. Put the text into a file, and name that.`;
}

/** Joined to its flag, a value cannot be taken for another flag. */
export function option(flag: string, value: string | undefined): string[] {
  return value ? [`${flag}=${value}`] : [];
}
