import { copyFileSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect } from "vitest";
import { inClaude } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";
import { POWERSHELL_ENV, PWSH } from "./hosts/pinned.js";
import { BUILDER } from "./install/checkouts.js";
import { test } from "./install/machine.js";
import { inShell, SHELLS } from "./install/terminal.js";

/** Each takes install.sh's flags. */
const INSTALLERS = {
  "install.sh": (box, { checkout }, flags, env) => box.spawn(join(checkout, "install.sh"), flags, { env }).ended,
  "install.ps1": (box, { checkout }, flags, env) => {
    const words = flags.map((flag) => flag.replace(/^--(.)/, (_, first) => `-${first.toUpperCase()}`));
    const args = ["-NoProfile", "-NonInteractive", "-File", join(checkout, "install.ps1"), ...words];
    return box.spawn(PWSH, args, { env: { ...POWERSHELL_ENV, ...env } }).ended;
  },
};

async function succeeds(ended) {
  const { code, stdout, stderr } = await ended;
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map(({ parentPath, name }) => join(parentPath, name));
}

describe.for(Object.keys(INSTALLERS))("%s", (name) => {
  const install = INSTALLERS[name];

  test("installs, connects a host, and removes all but the board", async ({ box, machine }) => {
    const { home, bin } = machine;
    const program = (...args) => succeeds(box.spawn(join(bin, "agentbridge"), args).ended);
    const settings = box.write(join(home, ".claude", "settings.json"), '{\n  "model": "opus"\n}\n');
    box.write("sbin/bridge", "#!/bin/sh\n", 0o755);
    // An agent may be the one that runs it.
    const env = { ...inClaude("session-1"), PATH: `${box.bin}:${box.folder("sbin")}`, NODE_ENV: "production" };

    const output = await succeeds(install(box, machine, ["--auto", "--agent", "claude", "--as", "writer"], env));
    expect(output).toMatch(/Installed agentbridge \d.*its result came back/s);
    expect(output).toContain(`${bin} is not on your PATH`);
    expect(output).toContain("sbin/bridge, which is the network tool");
    expect(readFileSync(settings, "utf8")).toContain("SessionStart");
    expect(await program("setup", "status")).toContain("writer");
    expect(existsSync(join(home, ".agentbridge", "activity.jsonl"))).toBe(false);
    expect(readdirSync(box.env.TMPDIR).filter((file) => file.startsWith("agentbridge"))).toEqual([]);
    expect(filesIn(join(home, ".local", "share")).filter((file) => /\/_?bridge/.test(file))).toEqual([]);

    await program("send", "--subject", "Keep me");
    // Each build takes long, and the two scripts hand over to the same installer.
    if (name === "install.sh") await upgrade(box, machine);
    await succeeds(install(box, machine, ["--uninstall"]));
    expect(filesIn(join(home, ".local")).filter((file) => !file.includes("powershell"))).toEqual([]);
    expect(JSON.parse(readFileSync(settings, "utf8"))).toEqual({ model: "opus" });
    expect(readFileSync(join(home, ".agentbridge", "activity.jsonl"), "utf8")).toContain("Keep me");
    expect(await succeeds(install(box, machine, ["--uninstall"]))).toContain("not installed");
  });

  test("refuses at once, and says why", async ({ box, machine }) => {
    const refusal = async (...flags) => {
      const { code, stdout, stderr } = await install(box, machine, flags);
      expect(code).not.toBe(0);
      expect(stdout).not.toContain("Building");
      return stderr;
    };
    expect(await refusal()).toContain("no terminal");
    expect(await refusal("--atuo")).toMatch(/atuo/i);
    expect(await refusal("--auto", "--agent")).toMatch(/agent/i);
    expect(await refusal("--uninstall", "--agent", "claude")).toContain("every host");

    const taken = box.write(join(machine.bin, "bridge"), "another program");
    expect(await refusal("--auto")).toContain(`${taken} belongs to another program`);
    rmSync(join(box.bin, "npm"));
    expect(await refusal("--auto")).toContain("npm is not on PATH");
    rmSync(join(box.bin, "node"));
    expect(await refusal("--auto")).toContain("Node is not on PATH");
    for (const version of ["v18.20.8", "v20.9.0", "v20.18.3"]) {
      box.write("bin/node", `#!/bin/sh\necho ${version}\n`, 0o755);
      expect(await refusal("--auto")).toContain(`Node ${version} is too old`);
    }
    for (const version of ["v21.7.3", "v22.0.0", "v22.2.0"]) {
      box.write("bin/node", `#!/bin/sh\necho ${version}\n`, 0o755);
      expect(await refusal("--auto")).toContain(`Node ${version} is not supported`);
    }
    expect(readdirSync(machine.bin)).toEqual(["bridge"]);
  });
});

test("a host that does not exist is refused before anything is installed", async ({ box, machine }) => {
  const { code, stderr } = await INSTALLERS["install.sh"](box, machine, ["--agent", "cluade"]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/claude.*Nothing was installed/s) });
  expect(readdirSync(machine.home)).toEqual([]);
});

test("npm keeps the machine's own settings when it installs under our prefix", async ({ box, machine }) => {
  const script = `const { npm } = await import(${JSON.stringify(pathToFileURL(join(machine.checkout, "scripts/install/run.js")))});
    const files = [undefined, process.env.HOME].map((prefix) => npm(["config", "get", "globalconfig"], { prefix }));
    console.log(JSON.stringify(files));`;
  const [usual, ours] = JSON.parse(await succeeds(box.spawn("node", ["--input-type=module", "-e", script]).ended));
  expect([usual, ours]).toEqual([expect.stringContaining("npmrc"), usual]);
});

/** On an installed machine: a second install replaces the program, which outlives its checkout and completes. */
async function upgrade(box, machine) {
  const { checkout, home, bin, whileWritable } = machine;
  const install = (...flags) => succeeds(INSTALLERS["install.sh"](box, machine, flags, { NODE_ENV: "production" }));
  const before = box.env;
  // bash-completion 2.11 finds nothing in a folder with a space in its path.
  box.env = { ...before, PATH: `${bin}:${box.bin}`, SHELL: "/bin/zsh", XDG_DATA_HOME: box.folder("share") };
  expect(await install("--help")).toContain("--uninstall");

  // The version stays the same, as it does between two commits.
  whileWritable(() => {
    copyFileSync(join(CHECKOUT, BUILDER), join(checkout, BUILDER));
    for (const source of filesIn(join(checkout, "src")))
      writeFileSync(source, readFileSync(source, "utf8").replace("One task board", "A newer board"));
  });
  // As if the earlier release had lacked this hook. There is no terminal, and the host is not on PATH.
  const settings = join(home, ".claude", "settings.json");
  const wired = JSON.parse(readFileSync(settings, "utf8"));
  writeFileSync(settings, JSON.stringify({ ...wired, hooks: { ...wired.hooks, Stop: undefined } }, null, 2));
  const output = await install();
  expect(output).toContain("until you restart them");
  expect(output).not.toContain("project set --check");
  expect(output).toContain("Claude Code: wired as writer");
  expect(JSON.parse(readFileSync(settings, "utf8"))).toEqual(wired);
  expect(output).not.toMatch(/not on your PATH|Warning/);
  renameSync(checkout, `${checkout} moved`);
  expect(await succeeds(box.spawn("bridge", ["--help"]).ended)).toContain("A newer board");
  for (const file of [".claude-plugin/marketplace.json", "plugin/.mcp.json", "plugin/skills/agentbridge/SKILL.md"]) {
    expect(existsSync(join(home, ".local/lib/node_modules/agentbridge", file)), file).toBe(true);
  }

  for (const shell of SHELLS) {
    await inShell(box, shell, { before: shell === "zsh" ? /fpath.*/.exec(output)[0] : undefined }, async (tab) => {
      await tab("bridge reas", "bridge reassign");
      await tab("agentbridge send --prio", "--priority");
    });
  }
  renameSync(`${checkout} moved`, checkout);
  box.env = before;
}
