// Lists what other programs may rely on, one line for each thing, by asking the built program.
import { createRequire } from "node:module";
import { join } from "node:path";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT } from "../support/scratch.js";
import { startServer } from "../support/server.js";

const TOOLSETS = ["board", "coder", "advisor", "team", "runs"];
const PROXY_ROUTES = ["GET /v1/models", "POST /v1/chat/completions", "POST /v1/messages"];

export async function surfaceOf(box) {
  const parts = await Promise.all([commands(box), tools(box), routes(box)]);
  const exports = Object.keys(createRequire(import.meta.url)(join(CHECKOUT, "dist", "index.cjs")));
  return [...new Set([...parts.flat(), ...exports.map((name) => `export ${name}`)])].sort();
}

async function commands(box) {
  const overview = (await box.run("help --all")).stdout;
  const lines = [];
  for (const [, name] of overview.matchAll(/^ {2}([a-z][a-z-]*) /gm)) {
    if (name === "help") continue;
    const help = (await box.run([name, "--help"])).stdout.split("\nExamples:")[0];
    const alias = /^Usage: agentbridge [a-z-]+\|([a-z-]+)/.exec(help)?.[1];
    lines.push(`command ${name}`, ...(alias ? [`command ${alias}`] : []));
    for (const entry of help.split(/\n(?= {2}\S)/).slice(1)) {
      const term = /^ {2}(?:-\w, )?(\S+)/.exec(entry)[1];
      const choices = /choices:([^)]*?)(?:default:|\))/.exec(entry)?.[1].match(/(?<=")[\w-]+(?=")/g) ?? [];
      const isFlag = term.startsWith("--");
      if (isFlag && term !== "--help") lines.push(`command ${name} ${term}`);
      lines.push(...choices.map((choice) => `command ${name} ${isFlag ? `${term} ` : ""}${choice}`));
    }
  }
  return lines;
}

async function tools(box) {
  const lines = [];
  for (const toolset of TOOLSETS) {
    const { client, call } = await connectMcp(box, { args: ["--toolsets", toolset] });
    for (const { name, inputSchema } of (await client.listTools()).tools) {
      // Rare fields are not in the schema. The refusal of a wrong one names them all.
      const { text } = await call(name, { "?": true });
      const taken = /It takes ([\w, ]+)\./
        .exec(text)[1]
        .split(", ")
        .filter((field) => field !== "nothing");
      lines.push(...["", ...taken, ...fieldsOf(inputSchema)].map((field) => `tool ${toolset} ${name} ${field}`.trim()));
    }
    await client.close();
  }
  return lines;
}

/** An answer has the fields of the CLI's JSON, so its shapes stand for those too. */
async function routes(box) {
  const server = await startServer(box, { args: ["--proxy"] });
  const { paths, components } = await server.json("GET /api/openapi.json");
  const lines = Object.entries(components.schemas).flatMap(([name, schema]) =>
    fieldsOf(schema).map((field) => `json ${name} ${field}`),
  );
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { parameters = [], requestBody }] of Object.entries(methods)) {
      const query = parameters.filter((one) => one.in === "query").map(({ name }) => `?${name}`);
      const body = fieldsOf(requestBody?.content["application/json"].schema);
      lines.push(...["", ...query, ...body].map((field) => `route ${method.toUpperCase()} ${path} ${field}`.trim()));
    }
  }
  for (const route of ["POST /mcp", ...PROXY_ROUTES]) {
    if ((await server.call(route)).status !== 404) lines.push(`route ${route}`);
  }
  await server.stop();
  return lines;
}

/** The paths of a JSON Schema's fields, and the words that they may be. */
function fieldsOf(schema = {}, path = "") {
  const { properties = {}, items, anyOf = [], enum: words = [] } = schema;
  return [
    ...words.map((word) => `${path}=${word}`),
    ...[...anyOf, items ?? []].flat().flatMap((inner) => fieldsOf(inner, path)),
    ...Object.entries(properties).flatMap(([name, inner]) => {
      const field = path ? `${path}.${name}` : name;
      return [field, ...fieldsOf(inner, field)];
    }),
  ];
}
