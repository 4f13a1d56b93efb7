import { afterAll, expect, test } from "vitest";

const platform = Object.getOwnPropertyDescriptor(process, "platform");
Object.defineProperty(process, "platform", { value: "win32" });
afterAll(() => void Object.defineProperty(process, "platform", platform));

const { Processes } = await import("../../src/runs/process/processes.ts");

test("on Windows, neither a prompt nor a system prompt becomes an argument of a .cmd shim", () => {
  const texts = { prompt: "a & b", systemPrompt: "%PATH%" };
  const processes = new Processes({
    program: "C:\\My Tools\\agent.CMD",
    signal: new AbortController().signal,
    ...texts,
  });
  for (const text of Object.values(texts)) {
    expect(() => processes.start({ args: ["run", `--text=${text}`] })).toThrow("must not see task text");
  }
});
