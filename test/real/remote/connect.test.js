import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { nkeys } from "@nats-io/transport-node";
import { expect } from "vitest";
import { filesIn, subjects } from "../../support/data-folder.js";
import { CHECKOUT, until } from "../../support/scratch.js";
import { startServer } from "../../support/server.js";
import { test } from "./fixtures.js";

const send = (machine, subject) => machine.json(`send --to pi --subject ${subject} --no-wake`);
const refused = (code, words) => ({ code, stderr: expect.stringContaining(words) });

test("a board is published to an empty team, merged with another by export, and left whole", async ({ network }) => {
  const { url } = await network.nats();
  const [first, second, third] = [network.machine(), network.machine({ folder: "store" }), network.machine()];
  await send(first, "First");
  await first.json(["send", "--subject", "Long", "--body-file", first.write("long.txt", "\u0001".repeat(250_000))]);
  await send(second, "Second");
  expect(await first.connect(url)).toMatchObject({ team: "default", published: 2, setAside: null });

  const before = filesIn(second.data);
  expect(await second.run(["remote", "connect", url])).toMatchObject(refused(4, "agentbridge export mine.jsonl"));
  expect(filesIn(second.data)["activity.jsonl"]).toBe(before["activity.jsonl"]);
  expect(await second.json("remote status")).toEqual({ connected: false });
  await second.json("export mine.jsonl");
  const { setAside } = await second.connect(url, "--set-aside");
  expect(await subjects(second, { env: { AGENTBRIDGE_HOME: setAside } })).toEqual({ 1: "Second" });
  await second.json("import mine.jsonl");
  const all = { 1: "First", 2: "Long", 3: "Second" };
  expect(await subjects(second)).toEqual(all);
  expect((await second.json("show 2 --full")).body).toHaveLength(250_000);
  expect((await second.json("project list")).projects).toMatchObject([{ name: "shop", root: second.project, open: 3 }]);

  // A board that has only met a session gives way unasked, and another team on the server is another board.
  await third.hook("claude", "SessionStart", "window");
  expect(await third.connect(url, "--team", "Other")).toMatchObject({ team: "other", published: 1 });
  expect(await third.run(["remote", "connect", url, "--team", "default"])).toMatchObject(
    refused(4, "in the team other"),
  );
  await third.json("remote disconnect");
  await third.connect(url);
  expect(await subjects(third)).toEqual(all);

  const follower = await first.follow();
  const { machines } = await second.json("remote status");
  expect(machines.filter(({ following }) => following).map(({ name }) => name)).toEqual([first.name]);
  expect(await first.run("uninstall --purge-data")).toMatchObject(refused(4, "remote disconnect"));
  expect(await first.json("remote disconnect")).toEqual({ connected: false, current: true });
  expect(await follower.ended).toMatchObject({ code: 0 });
  await send(first, "Alone");
  expect(await subjects(first)).toEqual({ ...all, 4: "Alone" });
  expect((await first.run("doctor")).stdout).toContain("The journal is whole");
  await send(second, "Together");
  expect((await second.json("remote status")).machines.map(({ name }) => name)).toEqual([second.name, third.name]);
});

test("cut off, reads and hooks go on, a write says that nothing was stored, and receipts follow later", async ({
  network,
}) => {
  const nats = await network.nats();
  const line = await network.lineTo(nats);
  const [here, there] = [network.machine(), network.machine()];
  await there.connect(nats.url);
  await here.connect(line.url);
  // serve follows the team too.
  const [server] = await Promise.all([startServer(here), there.follow()]);
  await here.hook("claude", "SessionStart", "window");
  await there.json("send --to claude --subject Offline --no-wake");
  await here.sees("1");

  line.cut();
  expect((await here.hook("claude", "PostToolUse", "window")).text).toContain("Offline");
  expect((await here.hook("claude", "PostToolUse", "window")).text).toBe("");
  expect(await here.json("show 1 --as claude")).toMatchObject({ subject: "Offline" });
  expect((await server.json("GET /api/tasks/1?as=devin")).delivery.status).toBe("acknowledged");
  const { code, stderr } = await here.run("claim 1 --as claude", { env: { CODEX_SANDBOX_NETWORK_DISABLED: "1" } });
  expect([code, stderr]).toEqual([1, expect.stringMatching(/Nothing was stored.*use the agentbridge MCP tools/s)]);
  expect(await here.json("remote status")).toMatchObject({ waitingReceipts: 2, teamSeq: null, followed: true });
  expect((await here.run("doctor")).stdout).toContain("The team default takes no writes");
  await there.json("send --to claude --subject Meanwhile --no-wake");

  line.mend();
  await there.sees("1", ({ delivery }) => delivery.status === "acknowledged");
  // Its receipt is stored after this task, but does not cover it.
  const { text } = await here.hook("claude", "PostToolUse", "window");
  expect([text.includes("Meanwhile"), text.includes("Offline")]).toEqual([true, false]);
  const outcomes = (await there.sees("1")).delivery.attempts.map(({ outcome }) => outcome);
  expect(outcomes).toEqual(["plugin_delivered", "agent_acknowledged"]);
});

test("a write that is not confirmed says so, and names the key with which it is safe to repeat", async ({
  network,
}) => {
  const line = await network.lineTo(await network.nats());
  const machine = network.machine();
  await machine.connect(line.url);
  line.deafAfter = "Unheard";
  const { code, stdout } = await machine.run("send --to pi --subject Unheard --no-wake --json");
  const { error } = JSON.parse(stdout);
  expect([code, error.code, error.message]).toEqual([1, "MAYBE_STORED", expect.stringContaining("20 seconds")]);
  line.mend();
  await machine.json(`send --to pi --subject Unheard --no-wake --key ${/--key (\w+)/.exec(error.next)[1]}`);
  expect(await subjects(machine)).toEqual({ 1: "Unheard" });
});

test("a write whose answer is lost finds itself in the stream, and is stored once", async ({ network }) => {
  const nats = await network.nats();
  const line = await network.lineTo(nats);
  const [machine, other] = [network.machine(), network.machine()];
  await machine.connect(line.url);
  await network.join(nats.url, other);
  line.deafAfter = "Unheard";
  const sent = send(machine, "Unheard");
  await until(() => other.read("activity.jsonl").includes("Unheard"));
  line.mend();
  expect(await sent).toMatchObject({ id: "1" });
  expect(await subjects(machine)).toEqual({ 1: "Unheard" });
});

test("the permissions in docs/remote.md are enough, and a user with fewer is told so", async ({ network }) => {
  const [granted] = /^permissions \{.*?^\}/ms.exec(readFileSync(join(CHECKOUT, "docs", "remote.md"), "utf8"));
  const reading = granted
    .replace('"agentbridge.default.>"', '"none"')
    .replace('"agentbridge.default.>"', '"agentbridge.default.news"');
  const users = `{ user: member, password: a, ${granted} }, { user: reader, password: a, ${reading} }`;
  const { url } = await network.nats(1, `authorization { users: [${users}] }`);
  const [first, second] = [network.machine(), network.machine()];
  // Enough entries for the second machine to fetch them through a consumer.
  const lines = Array.from({ length: 17 }, (_, index) => `Task-${index}`);
  await Promise.all(lines.map((subject) => send(first, subject)));
  await network.join(url.replace("//", "//member:a@"), first, second);
  await send(first, "Heard");
  await second.sees("18");
  expect((await first.json("remote status")).machines).toMatchObject([{ following: true }, { following: true }]);

  const settings = join(second.config, "..", "remote.json");
  second.write(settings, readFileSync(settings, "utf8").replace('"member"', '"reader"'));
  const { error } = JSON.parse((await second.run("send --subject Denied --json")).stdout);
  expect(error).toMatchObject({ code: "STORE_UNAVAILABLE", message: expect.stringMatching(/refused.*Permissions/) });
  await second.follow();
});

test("a replica that disagrees or is damaged stops, is kept, and is fetched anew", async ({ network }) => {
  const { url } = await network.nats();
  const [edited, damaged, torn] = [network.machine(), network.machine(), network.machine()];
  for (const machine of [edited, damaged, torn]) await machine.connect(url);
  await send(edited, "Shared");
  const forged = { type: "task.changed", task: "1", action: "cancel", status: "canceled" };
  edited.team.writeByHand([forged]);
  await send(damaged, "Later");
  await send(damaged, "Last");

  const journal = edited.read("activity.jsonl");
  expect(await edited.run("send --subject Refused")).toMatchObject(refused(1, "It has stopped, and is kept"));
  expect(await edited.run("remote follow")).toMatchObject(refused(1, "another entry"));
  expect((await edited.json("remote status")).problem).toContain("has stopped");
  expect(await edited.run("remote connect")).toMatchObject(refused(4, "--set-aside"));
  expect(edited.read("activity.jsonl")).toBe(journal);
  const { setAside } = await edited.json("remote connect --set-aside");
  expect(readFileSync(join(setAside, "activity.jsonl"), "utf8")).toBe(journal);

  truncateSync(join(damaged.data, "activity.jsonl"), 100);
  expect(await damaged.run("send --subject Refused")).toMatchObject(refused(1, "is damaged"));
  await damaged.json("remote connect --set-aside");
  appendFileSync(join(torn.data, "activity.jsonl"), '{"v":1,"seq":');
  for (const machine of [torn, edited, damaged]) await machine.json("comment 1 --body Back --no-wake");
  expect(await subjects(damaged)).toEqual({ 1: "Shared", 2: "Later", 3: "Last" });
  expect((await damaged.sees("1")).thread).toHaveLength(3);
  expect(damaged.history.some(({ recovery }) => recovery)).toBe(false);
});

test("a team that has lost its stream says so at once, and gets it back from a replica", async ({ network }) => {
  const nats = await network.nats();
  const [first, second] = [network.machine(), network.machine()];
  for (const machine of [first, second]) await machine.connect(nats.url);
  await send(second, "Theirs");
  await send(first, "Ours");
  const [node] = nats.nodes;
  await nats.kill(node);
  rmSync(join(nats.box.root, node.name), { recursive: true });
  await nats.revive(node);
  const { error } = JSON.parse((await second.run("send --subject Refused --json")).stdout);
  expect(error.message).toMatch(/no longer has the stream.*agentbridge remote connect.*Nothing was stored/);
  expect((await second.json("remote status")).problem).toContain("agentbridge remote connect");
  expect((await first.json("remote connect")).published).toBe(first.history.length);
  await send(second, "More");
  expect(await subjects(second)).toEqual({ 1: "Theirs", 2: "Ours", 3: "More" });
});

test("a password and TLS are NATS's own, stay beside config.json, and are never shown", async ({ network }) => {
  const machine = network.machine();
  const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(machine.root, name));
  const subject = ["-subj", "/CN=team", "-addext", "subjectAltName=IP:127.0.0.1"];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1", "-out", cert, "-keyout", key];
  execFileSync("/usr/bin/openssl", [...request, ...subject], { env: machine.env, stdio: "ignore" });
  const tls = `tls { cert_file: "${cert}", key_file: "${key}", ca_file: "${cert}", verify: true }`;
  const { nodes } = await network.nats(1, `${tls}\nauthorization { user: me, password: "s3cr@t" }`);
  const address = (password) => `tls://me:${password}@127.0.0.1:${nodes[0].port}`;
  const files = ["--tls-ca", cert, "--tls-cert", cert, "--tls-key", key];

  const outputs = [];
  for (const [args, code, words] of [
    [[address("s3cr%40t")], 1, "certificate"],
    [[address("wrong"), ...files], 1, "right credentials"],
    [[address("s3cr%40t"), "--creds", "absent"], 2, "--creds names no file"],
    [[`https://me:s3cr@host/`], 2, "not the address of a NATS server"],
    [[address("s3cr%40t"), "--team", "a.b"], 2, "cannot be a team's name"],
    [[], 2, "needs the server's address"],
  ]) {
    outputs.push(await machine.run(["remote", "connect", ...args]));
    expect(outputs.at(-1), words).toMatchObject(refused(code, words));
  }
  expect(existsSync(join(machine.data, "remote"))).toBe(false);
  outputs.push(await machine.run(["remote", "connect", address("s3cr%40t"), ...files]), await machine.run("remote"));
  await send(machine, "Secure");
  expect(JSON.stringify([outputs, filesIn(machine.data)])).not.toContain("s3cr");
  expect(statSync(join(machine.config, "..", "remote.json")).mode & 0o777).toBe(0o600);

  // With other settings, nothing is written beside the team's journal.
  const elsewhere = { env: { AGENTBRIDGE_CONFIG: join(machine.root, "other", "config.json") } };
  expect(await machine.run("send --subject Astray", elsewhere)).toMatchObject(refused(2, "is a replica"));
  expect((await machine.json("remote status")).teamSeq).toBe(machine.history.length);
});

test("an nkey's seed is read from its file", async ({ network }) => {
  const machine = network.machine();
  const user = nkeys.createUser();
  const { url } = await network.nats(1, `authorization { users: [{ nkey: ${user.getPublicKey()} }] }`);
  expect(await machine.run(["remote", "connect", url])).toMatchObject(refused(1, "right credentials"));
  await machine.connect(url, "--nkey", machine.write("seed.nk", `\ufeff${Buffer.from(user.getSeed())}\r\n`));
  expect(await send(machine, "Signed")).toMatchObject({ id: "1" });
});
