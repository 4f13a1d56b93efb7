// How a fake host gets its prompt. Claude Code and Codex's app-server have their input kept open, and others get it whole.
const { readFileSync, readSync, writeFileSync } = require("node:fs");

/** That of the recorded stream. */
const THREAD = "01a2ae1a-f051-7f63-b9aa-579ebf16fc23";
const args = process.argv.slice(2);
// It gives no version, and that question is no launch.
if (args[0] === "--version") process.exit();
const isServer = args[0] === "app-server";
const send = (message) => writeFileSync(1, `${JSON.stringify(message)}\n`);
let threadId = THREAD;
let unread = Buffer.alloc(0);

/** Undefined at the end of the input. */
function nextMessage() {
  while (!unread.includes("\n")) {
    const chunk = Buffer.alloc(65536);
    const size = readSync(0, chunk);
    if (size === 0) return undefined;
    unread = Buffer.concat([unread, chunk.subarray(0, size)]);
  }
  const line = unread.subarray(0, unread.indexOf("\n"));
  unread = unread.subarray(line.length + 1);
  return JSON.parse(line);
}

/** Reads up to the prompt. `stdin` is its text, and `messages` has all that came as JSON. `replies` are by method. */
function readPrompt(replies = {}) {
  if (!isServer && !(args.includes("--input-format") && args.includes("--include-partial-messages")))
    return { stdin: readFileSync(0, "utf8") };
  const messages = [];
  for (let message = nextMessage(); message; message = nextMessage()) {
    messages.push(message);
    const { id, method, params } = message;
    if (id) send({ id, ...(replies[method] ?? { result: resultOf(method, params) }) });
    const content = method === "turn/start" ? params.input : message.message?.content;
    if (content) return { stdin: content.at(-1).text, messages };
  }
  return { stdin: "", messages };
}

function resultOf(method, params) {
  if (method === "turn/start") return { turn: { id: "turn-1" } };
  if (!method.startsWith("thread/")) return {};
  threadId = params.threadId ?? THREAD;
  return { thread: { id: threadId }, activePermissionProfile: { id: params.permissions } };
}

/** Prints a line. One of `codex exec` is put as the app-server would, if that is what was started. */
function print(line) {
  if (!isServer || line.method) return send(line);
  const tell = (method, params) => send({ method, params: { threadId, ...params } });
  if (line.type === "turn.completed") tell("turn/completed", { turn: { status: "completed" } });
  else if (line.type === "turn.failed") tell("turn/completed", { turn: { status: "failed", error: line.error } });
  else tell(line.type.replace(".", "/"), { item: line.item });
}

module.exports = { nextMessage, print, readPrompt, THREAD };
