// Preloaded into a command, to report its peak resident memory in kilobytes.
process.on("exit", () => require("node:fs").writeSync(2, `\npeak ${process.resourceUsage().maxRSS}\n`));
