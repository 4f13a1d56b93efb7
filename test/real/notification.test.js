import { expect, onTestFinished } from "vitest";
import { test } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { link } from "./install/programs.js";

const SUBJECTS = [
  "--version -u critical",
  "C:\\new\\table \\n \\\\ \\101",
  "$(mkdir hit) `mkdir hit` $HOME; 'single' \"double\"",
  "<b>&amp;</b> a < b & c",
  "%s %b %n 100%",
  "修复登录 🚀 👩‍💻 naïve",
];

/** Starts a server that lasts as long as the test, and returns the first line that it prints: its address. */
async function serve(box, command, ...args) {
  const server = box.spawn(command, args);
  onTestFinished(async () => {
    server.kill();
    await server.ended;
  });
  return until(() => {
    if (server.exitCode !== null) throw new Error(`${command} ended: ${server.output.stderr}`);
    return /^(.+)\n/.exec(server.output.stdout)?.[1];
  });
}

/** Dunst, on a display and a bus of its own. Returns a function that lists what it has been asked to show. */
async function startDesktop(box) {
  link(box, "Xvfb", "dbus-daemon", "dbus-send", "dunst", "dunstctl", "busctl", "notify-send");
  const bus = box.write(
    "bus.conf",
    `<busconfig><type>session</type><listen>unix:dir=${box.root}</listen><policy context="default">
      <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`,
  );
  Object.assign(box.env, {
    DISPLAY: `:${await serve(box, "Xvfb", "-displayfd", "1", "-nolisten", "tcp")}`,
    DBUS_SESSION_BUS_ADDRESS: await serve(box, "dbus-daemon", `--config-file=${bus}`, "--print-address"),
  });
  const dunst = box.spawn("dunst", ["-config", box.write("dunstrc", "[global]\nmarkup = full\n")]);
  onTestFinished(() => void dunst.kill());
  const control = (command) => box.spawn("dunstctl", [command]).ended;
  await until(async () => (await control("is-paused")).code === 0, { what: "dunst to start" });
  return async () => {
    await control("close-all");
    return JSON.parse((await control("history")).stdout).data[0];
  };
}

test.for(["C.UTF-8", undefined])("with LANG=%s, a real daemon gets each subject as typed", async (LANG, { box }) => {
  const shown = await startDesktop(box);
  for (const subject of SUBJECTS) {
    const options = { env: { AGENTBRIDGE_NOTIFY: "1", LANG } };
    const { id } = await box.json(["send", "--as", "codex", "--to", "human", `--subject=${subject}`], options);
    const attempt = await until(async () =>
      (await box.json(`show ${id} --as codex`, options)).delivery.attempts.find(
        ({ outcome }) => outcome !== "dispatching",
      ),
    );
    expect(attempt, JSON.stringify(attempt)).toMatchObject({ outcome: "os_posted" });
    const [latest] = (await shown()).filter(({ body }) => body.data.endsWith(`agentbridge show ${id}`));
    expect(latest.summary.data).toBe(`Task ${id}: ${subject}`);
    // What dunst draws is markup, in which the subject must have been escaped.
    expect(latest.message.data).not.toContain("<b>&amp;</b>");
  }
});
