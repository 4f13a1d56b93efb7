// The extension for Copilot CLI. It does what the hooks cannot: wake a window, and see a turn cut short.
import { Session } from "./session.mjs";

export async function extend(copilot, hooks) {
  // It is loaded for a script's call too. Only a window can show a canvas.
  if (!copilot.capabilities.ui?.canvases) return;
  const push = (prompt) => copilot.send({ prompt });
  const session = new Session({ hooks, id: copilot.sessionId, cwd: process.cwd(), push });
  let hasFailed = false;
  copilot.on(({ type, data, agentId }) => {
    if (agentId) return;
    if (type === "session.error") hasFailed = true;
    if (type !== "session.idle") return;
    // No hook runs for a turn that has failed or was interrupted.
    if (hasFailed || data.aborted) void session.checkIn("stop", { stop_hook_active: true });
    hasFailed = false;
  });
  await session.checkIn("start", { source: "startup" });
}
