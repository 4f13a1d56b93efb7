import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";

/** The ids of the processes that work inside a folder. That finds detached ones too, which have no parent to ask. */
export function processesIn(root) {
  return workingFolders()
    .filter(({ folder }) => `${folder}/`.startsWith(`${root}/`))
    .map(({ pid }) => Number(pid));
}

/** The ids of a scratch machine's processes that wait for a limit to end. */
export function waitersIn({ root, config }) {
  const folder = join(dirname(config), "waiting");
  const tickets = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
  const alive = tickets.length > 0 ? processesIn(root) : [];
  return tickets.flatMap((name) => {
    try {
      return [JSON.parse(readFileSync(join(folder, name), "utf8")).waiter.pid].filter((pid) => alive.includes(pid));
    } catch {
      // It has just ended.
      return [];
    }
  });
}

/** Empty once the process has gone. */
export function readProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function workingFolders() {
  if (!existsSync("/proc/self/cwd")) {
    const { stdout } = spawnSync("lsof", ["-d", "cwd", "-Fpn"], { encoding: "utf8" });
    return [...stdout.matchAll(/^p(\d+)\n(?:f.*\n)?n(.*)/gm)].map(([, pid, folder]) => ({ pid, folder }));
  }
  return readdirSync("/proc")
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      try {
        return [{ pid, folder: readlinkSync(`/proc/${pid}/cwd`) }];
      } catch {
        return [];
      }
    });
}
