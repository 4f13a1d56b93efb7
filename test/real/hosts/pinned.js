import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../../support/scratch.js";
import { claude } from "./claude.js";
import { cline } from "./cline.js";
import { codex } from "./codex.js";
import { copilot } from "./copilot.js";
import { gemini } from "./gemini.js";
import { kilo, opencode } from "./opencode.js";
import { pi } from "./pi.js";
import { qwen } from "./qwen.js";
import { reasonix } from "./reasonix.js";

export const HOSTS_FOLDER = join(CHECKOUT, ".hosts");
export const NODE_22 = join(HOSTS_FOLDER, "node22", "bin", "node");
/** The oldest that we support. It has the same V8 as later releases of Node 20. */
export const NODE_20 = join(HOSTS_FOLDER, "node20", "bin", "node");
export const POWERSHELL_FOLDER = join(HOSTS_FOLDER, "powershell");
export const PWSH = join(POWERSHELL_FOLDER, "powershell", "pwsh");
export const POWERSHELL_ENV = {
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
};

/**
 * Each key is the host's name on the board and the name of its program. With `needsScripts`, the package's install
 * script puts the program in place. Those of the others would only fetch or compile optional addons.
 */
export const HOSTS = {
  claude: { package: "@anthropic-ai/claude-code", ...release("claude", "2.1.358"), needsScripts: true, ...claude },
  codex: { package: "@openai/codex", ...release("codex", "0.177.4"), ...codex },
  copilot: { package: "@github/copilot", version: "1.0.102", ...copilot },
  gemini: { package: "@google/gemini-cli", version: "0.72.0", ...gemini },
  opencode: { package: "opencode-ai", version: "1.19.5", needsScripts: true, ...opencode },
  kilo: { package: "@kilocode/cli", version: "7.7.7", needsScripts: true, ...kilo },
  pi: { package: "@earendil-works/pi-coding-agent", version: "1.10.0", node: NODE_22, ...pi },
  reasonix: { package: "reasonix", version: "1.38.11", ...reasonix },
  qwen: { package: "@qwen-code/qwen-code", version: "0.24.4", node: NODE_22, ...qwen },
  // npm links no program for it, since two of its packages name the same one.
  cline: { package: "cline", version: "3.0.76", program: "cline/bin/cline", ...cline },
};

/** A library for the agents to work on, whose package has its tests, and a release of their runner with few files. */
export const LIBRARY = {
  minimist: { package: "minimist", version: "1.2.8" },
  tape: { package: "tape", version: "4.0.0" },
};

export const PACKAGES = { ...HOSTS, ...LIBRARY };

/** A variable such as `PIN_CLAUDE` puts another release in place of the newest, as `old-hosts.js` does. */
function release(name, newest) {
  const version = process.env[`PIN_${name.toUpperCase()}`] ?? newest;
  return { version, folder: `${name}-${version}` };
}

export function folderOf(name) {
  return join(HOSTS_FOLDER, PACKAGES[name].folder ?? name);
}

export function isInstalled(name) {
  const manifest = join(folderOf(name), "node_modules", PACKAGES[name].package, "package.json");
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === PACKAGES[name].version;
}

export function modulesOf(name) {
  const pinned = PACKAGES[name];
  if (!isInstalled(name)) throw new Error(`${pinned.package}@${pinned.version} is missing. Run \`npm run test:real\`.`);
  return join(folderOf(name), "node_modules");
}

export function programOf(name) {
  return join(modulesOf(name), PACKAGES[name].program ?? join(".bin", name));
}
