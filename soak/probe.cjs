// Preloaded into the soak's processes. On SIGUSR2 one reports the memory that it cannot let go of. With
// KILL_AT_PRINT, one is killed just before or after its first output.
const { writeSync } = require("node:fs");

// A courier must not inherit the faults that were aimed at the command that starts it.
delete process.env.NODE_OPTIONS;

process.on("SIGUSR2", () => {
  require("node:v8").setFlagsFromString("--expose-gc");
  const collect = require("node:vm").runInNewContext("gc");
  // Buffers are counted as free only after a second collection.
  collect();
  collect();
  const { heapUsed, external, rss } = process.memoryUsage();
  writeSync(2, `[memory ${heapUsed + external} ${rss}]\n`);
});

const { KILL_AT_PRINT } = process.env;
if (KILL_AT_PRINT) {
  require("node:fs").writeSync = (fd, ...rest) => {
    if (fd !== 1) return writeSync(fd, ...rest);
    if (KILL_AT_PRINT === "after") writeSync(fd, ...rest);
    process.kill(process.pid, "SIGKILL");
  };
}
