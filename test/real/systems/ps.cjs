// Stands in for the ps of macOS, on a Linux whose /proc has been moved to the folder `proc` beside this file's copy.
const { readdirSync, readFileSync } = require("node:fs");

const args = process.argv.slice(2);
const after = (flag) => args.filter((_, index) => args[index - 1] === flag);
const pids = args.includes("-p") ? after("-p") : readdirSync(`${__dirname}/proc`).filter(Number);
for (const pid of pids) {
  try {
    const read = (file) => readFileSync(`${__dirname}/proc/${pid}/${file}`, "utf8");
    const [state, parent] = read("stat").split(") ").at(-1).split(" ");
    const words = read("cmdline") + (args.includes("-AEww") ? read("environ") : "");
    const command = words.replaceAll("\0", " ").replaceAll("\n", "\\012").trim();
    const columns = { "pid=": pid, "ppid=": parent, "stat=": state, "command=": command, "args=": command };
    console.log(
      after("-o")
        .map((name) => columns[name])
        .join(" "),
    );
  } catch {
    // It has ended, or is another user's.
  }
}
