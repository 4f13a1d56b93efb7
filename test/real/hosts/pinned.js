import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../../support/scratch.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";

export const HOSTS_FOLDER = join(CHECKOUT, ".hosts");

/** Each key is the host's name on the board and the name of its program. */
export const HOSTS = {
  claude: { package: "@anthropic-ai/claude-code", version: "2.1.358", ...claude },
  codex: { package: "@openai/codex", version: "0.177.3", ...codex },
};

export function isInstalled(host) {
  const manifest = join(HOSTS_FOLDER, "node_modules", host.package, "package.json");
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === host.version;
}

export function programOf(name) {
  const host = HOSTS[name];
  if (!isInstalled(host)) throw new Error(`${host.package}@${host.version} is missing. Run \`npm run test:real\`.`);
  return join(HOSTS_FOLDER, "node_modules", ".bin", name);
}
