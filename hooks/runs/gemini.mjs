// The hook that an editing run of Gemini CLI calls before each shell command. The supervisor makes the reply.
import { json } from "node:stream/consumers";
import { ask } from "./channel.mjs";

export async function plugin({ channel }) {
  const { tool_input } = await json(process.stdin);
  const reply = await ask(channel, tool_input);
  console.log(JSON.stringify(reply ?? { decision: "deny", reason: "The run's supervisor has not answered." }));
}
