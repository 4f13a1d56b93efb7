import { spawnSync } from "node:child_process";

export const IS_WINDOWS = process.platform === "win32";

export class Failure extends Error {
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** Returns what the program printed. If it fails, that is shown, followed by the sentence in `failure`. */
export function run(command, args, { failure, ...options }) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { encoding: "utf8", ...options });
  if (status === 0) return stdout;
  const lines = [error?.message, stdout, stderr, failure].map((text) => text?.trim()).filter(Boolean);
  throw new Failure(lines.join("\n"), status ?? 1);
}

export function node(args, options) {
  return run(process.execPath, args, options);
}

/** On Windows npm is a batch file, which needs a shell. So no argument holds a folder, or anything else to quote. */
export function npm(args, { cwd, prefix }) {
  const words = [...args, "--ignore-scripts", "--no-audit", "--no-fund"];
  // npm looks for the machine's settings, such as its registry, proxy and certificates, under the prefix.
  const globalconfig = prefix && npm(["config", "get", "globalconfig"], { cwd }).trim();
  const place = { npm_config_prefix: prefix, NPM_CONFIG_PREFIX: prefix, npm_config_globalconfig: globalconfig };
  const options = {
    cwd,
    env: { ...process.env, ...(prefix && place) },
    failure: `\`npm ${args.join(" ")}\` failed. Put right what it says, then run this again.`,
  };
  return IS_WINDOWS ? run(`npm ${words.join(" ")}`, [], { ...options, shell: true }) : run("npm", words, options);
}
