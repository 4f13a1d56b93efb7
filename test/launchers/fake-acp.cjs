// An ACP agent that follows the script in the file $SCRIPT, and adds each message that it gets to $SCRIPT.heard.
// The script has steps for each method: `result` or `error` replies, `update` notifies, `ask` asks for permission and
// waits, `after` waits until that method has been answered, `raw` is printed as it is, and `exit` ends the process. The
// steps for a method's second call may be given as `METHOD 2`.
const { once } = require("node:events");
const { appendFileSync, readFileSync } = require("node:fs");
const { createInterface } = require("node:readline");

const script = JSON.parse(readFileSync(process.env.SCRIPT, "utf8"));
const OPTIONS = ["allow_always", "allow_once", "reject_always", "reject_once"].map((kind) => ({
  kind,
  optionId: kind,
  name: kind,
}));
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const calls = {};
const ends = {};
const endOf = (name) => {
  ends[name] ??= new AbortController();
  return ends[name];
};
let answered;

createInterface({ input: process.stdin }).on("line", async (line) => {
  appendFileSync(`${process.env.SCRIPT}.heard`, `${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (!method) return answered?.();
  const { sessionId = "s1" } = params;
  calls[method] = (calls[method] ?? 0) + 1;
  const name = script[`${method} ${calls[method]}`] ? `${method} ${calls[method]}` : method;
  for (const { update, ask, after, raw, exit, ...reply } of script[name] ??
    (id === undefined ? [] : [{ result: {} }])) {
    if (update) send({ method: "session/update", params: { sessionId, update } });
    else if (raw) console.log(raw);
    else if (exit !== undefined) process.exit(exit);
    else if (after) await (endOf(after).signal.aborted || once(endOf(after).signal, "abort"));
    else if (ask) {
      const params = { sessionId, toolCall: ask, options: OPTIONS };
      send({ id: ask.toolCallId, method: "session/request_permission", params });
      await new Promise((resolve) => {
        answered = resolve;
      });
    } else send({ id, ...reply });
  }
  endOf(name).abort();
});
