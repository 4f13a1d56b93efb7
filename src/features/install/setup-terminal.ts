import { type BridgeError, exitCodeOf } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { printable } from "../../base/text.ts";
import { errorText, jsonText, plainText, type Reply, withFlags } from "../../replies/reply.ts";
import type { SetupRequest } from "../../setup/setup.ts";
import type { UninstallRequest } from "../../setup/uninstall.ts";
import { isTerminal, print } from "../../system/print.ts";
import type { GlobalOptions, Terminal } from "../../verbs/verb.ts";
import { checkToSuggest, currentCeiling, unwireHosts, wireHosts, wiringStatus } from "./setup.ts";
import { errorsOf, setupReply, setupStatusReply, uninstallReply } from "./setup-replies.ts";

type SetupOptions = SetupRequest & GlobalOptions;

export async function showWiring({ agent }: { agent?: string[] }, { options }: Terminal): Promise<void> {
  refuseProjectName(options);
  await show(setupStatusReply(await wiringStatus(process.env, process.cwd(), agent)), options);
}

export async function runSetup(args: SetupRequest, terminal: Terminal): Promise<void> {
  const options = { ...args, ...terminal.options };
  refuseProjectName(options);
  const isChosen = options.auto || options.agent || options.repair || options.relays !== undefined;
  const request = isChosen ? options : { ...options, ...(await ask(options)) };
  const report = await wireHosts(request, process.env, process.cwd());
  // Alone, --no-relays goes over what is wired already, as a repair does.
  const isRepair = options.repair || (options.relays === false && !options.agent && !options.auto);
  const check = await checkToSuggest(process.env, process.cwd());
  const more = check && `To have this project's tasks checked before they land, run \`${check}\`.`;
  await show({ ...setupReply(report, isRepair), more }, options, errorsOf(report));
}

export async function runUninstall(
  args: UninstallRequest & { purgeData?: boolean },
  terminal: Terminal,
): Promise<void> {
  const options = { ...args, ...terminal.options };
  refuseProjectName(options);
  const announce = (folder: string) =>
    print(options.json ? 2 : 1, printable(`${options.dryRun ? "Would delete" : "Deleting"} the data folder ${folder}`));
  const report = await unwireHosts(options, process.env, process.cwd(), announce);
  await show(uninstallReply(report), options, errorsOf(report));
}

async function ask({ json, dryRun, as }: SetupOptions): Promise<SetupRequest> {
  if (!json && isTerminal(1) && process.stdin.isTTY) {
    const { hosts } = await wiringStatus(process.env, process.cwd());
    return (await import("./wizard.ts")).runWizard(hosts, await currentCeiling(process.env), as !== undefined);
  }
  if (dryRun) return {};
  throw badInput(
    "Setup asks its questions only on a terminal.",
    "Add --auto to wire every host that is found, or --agent HOST for one.",
  );
}

/** Ignoring it would change other settings than the user meant. */
function refuseProjectName({ project }: GlobalOptions): void {
  if (project === undefined) return;
  throw badInput(
    "--project does not apply here.",
    "To wire one project, run setup in its folder with --scope project.",
  );
}

async function show(reply: Reply, { json }: GlobalOptions, errors: BridgeError[] = []): Promise<void> {
  const dialect = withFlags({});
  await print(1, json ? jsonText(reply.json()) : plainText(reply, dialect));
  for (const error of errors) {
    process.exitCode = exitCodeOf(error);
    if (!json) await print(2, errorText(error, dialect));
  }
}
