import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { noteFault } from "../../base/faults.ts";
import { type Env, textAt, valueAt } from "../common/host.ts";

export const API_KEY = "ANTHROPIC_API_KEY";

/** It remembers a key by this many of its last characters. */
const KEPT_CHARACTERS = 20;

/** Its window asks before it uses a key that it finds, and remembers a no. Its headless mode would use the key anyway. */
export function hasDeclinedKey(env: Env, home: string): boolean {
  const folder = env.CLAUDE_CONFIG_DIR;
  const key = textAt(jsonIn(join(folder || join(home, ".claude"), "settings.json")), "env", API_KEY) ?? env[API_KEY];
  const declined = key && valueAt(jsonIn(join(folder || home, ".claude.json")), "customApiKeyResponses", "rejected");
  return Array.isArray(declined) && declined.includes(key?.trim().slice(-KEPT_CHARACTERS));
}

export function jsonIn(file: string): unknown {
  try {
    return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  } catch (error) {
    // The parser's message quotes the file, which may hold a key.
    return noteFault(`reading ${file}`, error instanceof SyntaxError ? "It is not valid JSON." : error);
  }
}
