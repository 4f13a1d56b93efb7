import { badInput } from "../base/input.ts";

/** For a command whose actions share one list of options, of which each takes only some. */
export function refuseStrayOption(
  command: string,
  action: string,
  options: object,
  fits: (name: string) => unknown,
): void {
  const stray = Object.keys(options).find((name) => !["as", "project", "json"].includes(name) && !fits(name));
  if (!stray) return;
  const flag = stray.replace(/[A-Z]/g, "-$&").toLowerCase();
  throw badInput(`${command} ${action} has no option --${flag}.`, `Run \`agentbridge ${command} --help\`.`);
}
