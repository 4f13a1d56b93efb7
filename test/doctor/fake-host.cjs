// Stands for claude or codex. FAKE_HOST maps its first argument to a behaviour; by default it is logged in and well.
const { spawn } = require("node:child_process");
const { appendFileSync, readFileSync } = require("node:fs");
const { basename, join } = require("node:path");
const { createInterface } = require("node:readline");

const [command] = process.argv.slice(2);
const settings = JSON.parse(process.env.FAKE_HOST ?? "{}");
const { HOME, AGENTBRIDGE_HOME, CLAUDECODE } = process.env;
const prompt = () => readFileSync(0, "utf8");

const BEHAVIOURS = {
  succeed() {},
  fail() {
    console.error("\x1b[31mNo such luck\x1b[0m");
    process.exitCode = 1;
  },
  echo: () => console.log(`${prompt()}\n401 Unauthorized`),
  answer: () => console.log(`Pong${/\d+/.exec(prompt())}`),
  hang() {
    process.on("SIGTERM", () => {});
    setInterval(() => {}, 1000);
    spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "inherit" });
  },
  version: () => console.log(basename(process.argv[1]) === "claude" ? "9.0.0 (Claude Code)" : "codex-cli 9.0.0"),
  settings() {
    const sources = [{ source: "policySettings", settings: settings.managed }];
    console.log(JSON.stringify({ type: "control_response", response: { response: { sources } } }));
  },
  confine: () => console.log("writable denied "),
  serve() {
    const { hooks } = JSON.parse(readFileSync(join(HOME, ".codex", "hooks.json"), "utf8"));
    const listed = Object.values(hooks).map(([group], index) => ({
      ...group.hooks[0],
      enabled: true,
      trustStatus: "trusted",
      ...(index === 0 && settings.firstHook),
    }));
    const results = {
      "hooks/list": { data: [{ hooks: listed }] },
      "config/read": { config: {} },
      "configRequirements/read": { requirements: settings.managed },
    };
    createInterface(process.stdin).on("line", (line) => {
      const { id, method } = JSON.parse(line);
      if (id) console.log(JSON.stringify({ id, result: results[method] ?? {} }));
    });
  },
};

const DEFAULTS = {
  ...{ "app-server": "serve", sandbox: "confine", "-p": "answer", exec: "answer" },
  ...{ "--version": "version", "--strict-mcp-config": "settings" },
};
BEHAVIOURS[settings[command] ?? DEFAULTS[command] ?? "succeed"]();
const call = { command, cwd: process.cwd(), board: AGENTBRIDGE_HOME, marker: CLAUDECODE };
appendFileSync(join(HOME, "..", "calls.jsonl"), `${JSON.stringify(call)}\n`);
