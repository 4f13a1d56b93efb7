// Starts a server as a host's settings name it, makes the calls with the official client, and prints the replies.
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";

const { checkout, server, calls } = await json(process.stdin);
const require = createRequire(checkout);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const client = new Client({ name: "claude-code", version: "1.0.0" });
await client.connect(new StdioClientTransport({ ...server, env: process.env }));
const replies = [];
for (const [name, input] of calls) replies.push(await client.callTool({ name, arguments: input }));
await client.close();
console.log(JSON.stringify(replies));
