// Preloaded into couriers. `strike.json` lists patterns for file calls, such as `rename FROM TO`. Once each has matched in
// turn, the courier is killed before that last call, or the folder `full` has no more room for as long as the file exists.
const fs = require("node:fs");
const { join } = require("node:path");

const order = join(process.env.FAKE_AGENTS ?? "", "strike.json");
const TAKE_ROOM = ["mkdir", "writeFile", "link", "copyFile"];

if (process.argv[2] === "courier" && fs.existsSync(order)) {
  const { existsSync, unlinkSync } = fs;
  const { at, full } = JSON.parse(fs.readFileSync(order, "utf8"));
  for (const name of [...TAKE_ROOM, "rename", "rm", "write"]) {
    const real = fs[`${name}Sync`];
    fs[`${name}Sync`] = (...args) => {
      const call = [name, ...args.slice(0, 2)].join(" ");
      if (at.length > 0 && new RegExp(at[0]).test(call)) at.shift();
      if (at.length > 0 || !existsSync(order)) return real(...args);
      if (!full) {
        unlinkSync(order);
        process.kill(process.pid, "SIGKILL");
      }
      if (!TAKE_ROOM.includes(name) || !call.includes(` ${full}`)) return real(...args);
      throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: "ENOSPC" });
    };
  }
}
