import { expect, onTestFinished, test } from "vitest";
import { Processes } from "../../src/runs/process/processes.ts";

test("on Windows, neither a prompt nor a system prompt becomes an argument of a .cmd shim", () => {
  const platform = Object.getOwnPropertyDescriptor(process, "platform");
  onTestFinished(() => void Object.defineProperty(process, "platform", platform));
  Object.defineProperty(process, "platform", { value: "win32" });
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
