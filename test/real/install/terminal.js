import { join } from "node:path";
import { until } from "../../support/scratch.js";
import { link } from "./programs.js";

const STARTS = {
  bash: { args: ["--norc"], prepare: "source /usr/share/bash-completion/bash_completion" },
  zsh: { args: ["-f"], prepare: "bindkey -e; autoload compinit; compinit -D -u" },
  fish: { args: ["--private"], prepare: "set fish_autosuggestion_enabled 0" },
};

export const SHELLS = Object.keys(STARTS);

/**
 * Runs `use` with a real shell on a terminal. `before` and `after` are typed around the start of the shell's completion
 * system. `use` gets a function that types a line and Tab, and waits until the screen shows `expected`.
 */
export async function inShell(box, shell, { before = "true", after = "true", ...options }, use) {
  link(box, shell, "tmux", "mkdir", "uname", "sed");
  const tmux = async (...args) => {
    const words = ["-u", "-f", "/dev/null", "-S", join(box.root, `${shell}.socket`), ...args];
    const env = { LANG: "C.UTF-8", ...options.env };
    const { code, stdout, stderr } = await box.spawn("tmux", words, { ...options, env }).ended;
    if (code !== 0) throw new Error(`tmux ${args[0]} failed: ${stderr}`);
    return stdout;
  };
  const shows = async (expected) => {
    let screen;
    const isShown = async () => {
      screen = await tmux("capture-pane", "-p", "-J");
      return typeof expected === "string" ? screen.includes(expected) : expected.test(screen);
    };
    await until(isShown).catch(() => Promise.reject(new Error(`${shell} never showed ${expected}:\n${screen}`)));
    return screen;
  };
  const type = (text) => tmux("send-keys", "-l", "--", text);
  let marks = 0;
  const enter = async (line) => {
    await type(`${line}; printf '\\033[H\\033[2Jmark-%s\\n' ${++marks}\r`);
    await shows(`mark-${marks}`);
  };

  await tmux("new-session", "-d", "-x", "200", "-y", "60", shell, ...STARTS[shell].args);
  try {
    await enter(`${before}; ${STARTS[shell].prepare}; ${after}`);
    await use(async (line, expected) => {
      await type(`${line}\t`);
      const screen = await shows(expected);
      await tmux("send-keys", "C-e", "C-u");
      await enter("true");
      return screen;
    });
  } finally {
    await tmux("kill-server");
  }
}
