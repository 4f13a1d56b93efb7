import { existsSync } from "node:fs";
import { badInput, didYouMean } from "../board/input.ts";
import { quoted } from "../board/text.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/registry.ts";
import type { Wiring } from "../hosts/wiring.ts";
import { findProgram } from "../settings/find-program.ts";
import type { Machine } from "./kit.ts";

export type WirableHost = Host & { wiring: Wiring };

export const WIRABLE_HOSTS = HOSTS.filter((host): host is WirableHost => host.wiring !== undefined);

export function checkHosts(inputs: string[]): WirableHost[] {
  const names = WIRABLE_HOSTS.map(({ name }) => name);
  const hosts = inputs.map((input) => {
    const name = input.trim().toLowerCase();
    const host = WIRABLE_HOSTS.find((host) => host.name === name);
    if (host) return host;
    throw badInput(
      `There is no host ${quoted(input, 40)}.${didYouMean(name.slice(0, 64), names)}`,
      `Choose from: ${names.join(", ")}.`,
    );
  });
  if (hosts.length === 0) throw badInput("--agent has no host.", `Choose from: ${names.join(", ")}.`);
  return [...new Set(hosts)];
}

export function detect({ wiring }: WirableHost, { paths, env }: Machine): { detected: boolean; program?: string } {
  const program = wiring.programs.map((name) => findProgram(name, env, paths.home)).find(Boolean);
  if (program) return { detected: true, program };
  const folders = wiring.folders?.({ home: paths.home, env, platform: process.platform }) ?? [];
  return { detected: folders.some((folder) => existsSync(folder)) };
}
