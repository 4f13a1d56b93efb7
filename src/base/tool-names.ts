/** An agent's name as part of a tool's. Hosts put the server's name in front, and providers allow 64 characters in all. */
export function toolStem(agent: string): string {
  return agent.replace(/[^a-z0-9_-]/g, "_").slice(0, 36);
}
