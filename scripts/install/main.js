// What install.sh and install.ps1 do once they have found Node. Nothing is installed yet, so it uses no library.
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { addCompletion, removeCompletion } from "./completion.js";
import { buildPackage } from "./package.js";
import { BIN, PREFIX, PROGRAM, pathAdvice, refuseTakenNames } from "./places.js";
import { roundTrip } from "./round-trip.js";
import { Failure, node, npm } from "./run.js";

const FLAGS = {
  auto: { type: "boolean" },
  agent: { type: "string", multiple: true },
  as: { type: "string" },
  uninstall: { type: "boolean" },
};

const STAYING = "`tui`, `ui`, `serve` and `remote follow`";

// Ctrl-C reaches the running step too, whose failure then removes the temporary folder.
process.on("SIGINT", () => {});

try {
  const flags = readFlags();
  if (flags.uninstall) uninstall();
  else install(flags, process.argv.slice(2));
} catch (error) {
  console.error(`\n${error.message}`);
  process.exitCode = error.exitCode ?? 1;
}

function readFlags() {
  const refuse = (problem) =>
    new Failure(`${problem}\nThe flags are --auto, --agent HOST and --as NAME, or --uninstall by itself.`, 2);
  let flags;
  try {
    flags = parseArgs({ options: FLAGS }).values;
  } catch (error) {
    throw refuse(error.message.split("\n")[0]);
  }
  if (flags.as === "" || flags.agent?.includes("")) throw refuse("A flag's value is empty.");
  if (flags.uninstall && (flags.agent || flags.as)) throw refuse("--uninstall removes the program for every host.");
  const wouldAsk = !flags.auto && !flags.agent && !flags.uninstall && !existsSync(PROGRAM);
  if (wouldAsk && !(process.stdin.isTTY && process.stdout.isTTY)) {
    throw refuse("With no terminal to ask on, this needs --auto or --agent.");
  }
  return flags;
}

function install({ agent, as }, setupFlags) {
  refuseTakenNames();
  const isUpgrade = existsSync(PROGRAM);
  const work = mkdtempSync(join(tmpdir(), "agentbridge-install-"));
  try {
    console.log("Building agentbridge in a temporary folder...");
    const build = join(work, "build");
    const tarball = buildPackage(build);
    // Only the program knows which hosts there are, and what a name may be.
    if (agent || as) {
      const built = join(build, "dist", "agentbridge.cjs");
      node([built, "setup", "--dry-run", ...setupFlags], { failure: "Nothing was installed." });
    }

    console.log(`Installing it in ${PREFIX}...`);
    mkdirSync(BIN, { recursive: true });
    npm(["install", "--global", `./${tarball}`], { cwd: build, prefix: PREFIX });

    const failure = "The program is installed, but setup did not finish. Put right what it says, then run this again.";
    // Setup gives advice on the project that it runs in, which the clone is not.
    const cwd = work;
    // Also the hosts and projects that these flags do not cover.
    const repairs = isUpgrade ? node([PROGRAM, "setup", "--repair"], { cwd, failure }) : "";
    // Its questions were answered when those hosts were wired.
    const isSettled = setupFlags.length === 0 && /: (already )?wired\b/.test(repairs);
    if (isSettled) console.log(repairs);
    else if (/: wired\b/.test(repairs)) console.log(repairs.replace(/^Next: .*\n/m, ""));
    if (!isSettled) node([PROGRAM, "setup", ...setupFlags], { cwd, stdio: "inherit", failure });
    roundTrip(join(work, "trial"));
    console.log(`\nInstalled agentbridge ${node([PROGRAM, "--version"], {}).trim()}.`);
    console.log("On a scratch board, a task was sent, claimed and finished, and its result came back.");
    if (isUpgrade) {
      console.log(`Open sessions' MCP servers, ${STAYING} keep the earlier program until you restart them.`);
      console.log("If you use Codex, close its windows and run `codex app-server daemon stop`.");
    }
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
  for (const advice of [...addCompletion(), ...pathAdvice()]) console.log(`\n${advice}`);
}

function uninstall() {
  if (!existsSync(PROGRAM)) return console.log(`agentbridge is not installed in ${PREFIX}, so nothing was removed.`);
  node([PROGRAM, "uninstall"], {
    stdio: "inherit",
    failure: "The program stays, as a host may still call it. Put right what it says, then run this again.",
  });
  npm(["uninstall", "--global", "agentbridge"], { cwd: PREFIX, prefix: PREFIX });
  removeCompletion();
  console.log(`Removed agentbridge from ${PREFIX}. Your board and your settings are kept.`);
  console.log(`If you have ${STAYING} running, stop them yourself.`);
}
