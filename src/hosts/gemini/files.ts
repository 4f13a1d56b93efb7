// What only Gemini CLI's session files can tell.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { noteUnlessMissing } from "../../base/faults.ts";
import { textAt } from "../common/host.ts";
import type { AgentEvent } from "../launch/launcher.ts";
import { recordsSince } from "../launch/session-file.ts";
import { contextIn, numberAt } from "../launch/stream.ts";

/** It publishes no window. These are the ones with which it counts itself. */
const WINDOWS = { usual: 1_048_576, gemma4: 256_000 };

/** The newest one, since a continued session can have several. */
export function sessionFile(home: string, id: string): string | undefined {
  const inside = (folder: string) => (existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : []);
  return inside(join(home, ".gemini", "tmp"))
    .flatMap((project) => inside(join(project, "chats")))
    .filter((file) => file.endsWith(`-${id.slice(0, 8)}.jsonl`))
    .sort()
    .at(-1);
}

/** Its stream has only the sum of all requests. */
export function recordedContext(home: string, id: string, since: Date): AgentEvent[] {
  let file: string | undefined;
  try {
    file = sessionFile(home, id);
  } catch (error) {
    // A folder that cannot be read must not cost the run its answer.
    noteUnlessMissing("looking for the files of Gemini CLI", error);
  }
  const reply = recordsSince(file, '"tokens":{', since).at(-1);
  const tokens = numberAt(reply, "tokens", "total");
  const window = textAt(reply, "model")?.startsWith("gemma-4") ? WINDOWS.gemma4 : WINDOWS.usual;
  return contextIn(tokens, window);
}
