import { Argument } from "commander";
import { choice, command } from "../command.ts";
import type { EndpointOptions } from "../endpoints.ts";

export const ENDPOINT_COMMANDS = [
  command<EndpointOptions>({
    name: "endpoint",
    summary: "List, add or remove the HTTP models that you can ask",
    examples: [
      "endpoint add local http://localhost:8080 --model qwen3",
      "endpoint add router https://openrouter.ai/api/v1 --model qwen/qwen3-coder --key-variable OPENROUTER_API_KEY",
      "endpoint list",
      "endpoint remove local",
    ],
    define: (endpoint) =>
      endpoint
        .addArgument(new Argument("[action]", "list by default").choices(["list", "add", "remove"]))
        .argument("[name]", "the agent's name, for add and remove")
        .argument("[url]", "the server's address, for add")
        .option("--model <model>", "the model to ask unless a run names another")
        .addOption(choice("--api <style>", "openai by default", ["openai", "anthropic"]))
        .option("--key-variable <variable>", "the environment variable that holds the key")
        .option("--harness <host>", "the host that gives the model tools, such as pi"),
    run: async (call) => (await import("../endpoints.ts")).runEndpoint(call),
  }),
];
