import { existsSync } from "node:fs";
import { badInput, didYouMean } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import { programsOf } from "../hosts/common/host.ts";
import type { WirableHost } from "../hosts/wirings.ts";
import { WIRABLE_HOSTS, wirableHost } from "../hosts/wirings.ts";
import { SYSTEM } from "../platform/facts.ts";
import { findProgram } from "../settings/find-program.ts";
import type { Machine } from "./setup-input.ts";

export function checkHosts(inputs: string[]): WirableHost[] {
  const names = WIRABLE_HOSTS.map(({ name }) => name);
  const hosts = inputs.map((input) => {
    const name = input.trim().toLowerCase();
    const host = wirableHost(name);
    if (host) return host;
    throw badInput(
      `There is no host ${quoted(input, 40)}.${didYouMean(name.slice(0, 64), names)}`,
      `Choose from: ${names.join(", ")}.`,
    );
  });
  if (hosts.length === 0) throw badInput("--agent has no host.", `Choose from: ${names.join(", ")}.`);
  return [...new Set(hosts)];
}

export function detect(host: WirableHost, { paths, env }: Machine): { detected: boolean; program?: string } {
  const program = programsOf(host)
    .map((name) => findProgram(name, env, paths.home))
    .find(Boolean);
  if (program) return { detected: true, program };
  const folders = host.wiring.folders?.({ home: paths.home, env, platform: SYSTEM }) ?? [];
  return { detected: folders.some((folder) => existsSync(folder)) };
}
