// Starts programs for the tests, which cannot: under Wine, Node fails on a Unix pipe. Each line on the socket is a message.
const { spawn } = require("node:child_process");
const { connect } = require("node:net");
const { createInterface } = require("node:readline");

const socket = connect({ host: "127.0.0.1", port: Number(process.argv[2]), noDelay: true });
const send = (message) => socket.write(`${JSON.stringify(message)}\n`);

createInterface({ input: socket })
  .on("close", () => process.exit())
  .on("line", (line) => {
    const { id, program, args, input, options } = JSON.parse(line);
    const child = spawn(program, args, { ...options, windowsHide: true });
    for (const stream of ["stdout", "stderr"])
      child[stream].setEncoding("utf8").on("data", (text) => send({ id, stream, text }));
    child.on("error", (error) => send({ id, stream: "stderr", text: error.message }));
    child.on("close", (code) => send({ id, code }));
    child.stdin.on("error", () => {}).end(input);
  });
