import { HOSTS } from "./hosts/pinned.js";

/**
 * CI runs every test of Claude Code and Codex, but only the hand-offs of the other hosts. It also leaves out further
 * builds of the package, and under Wine all but windows/everyday.test.js.
 */
export const isBrief = Boolean(process.env.SKIP_REPEATS);

const OTHER_HOST = new RegExp(`\\b(${Object.keys(HOSTS).join("|")}|over-acp)\\b`, "i");
const KEPT = /\b(claude|codex)\b|^a woken .* finishes a /i;

/** A test is about the hosts that its title names. */
export function isLeftOut(title) {
  return isBrief && OTHER_HOST.test(title) && !KEPT.test(title);
}
