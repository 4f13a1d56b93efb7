import * as z from "zod";
import { Failure } from "../results/common.ts";
import { jsonSchemaOf } from "../results/json-schema.ts";
import { NAMED_RESULTS } from "../results/named.ts";
import type { Schema } from "../results/schema.ts";
import { bodyCheck, placeholdersIn, queryCheck, type Route } from "./route.ts";

const COMPONENTS = "#/components/schemas/";

export function openApi(routes: Route[]): object {
  const names = new Map<Schema, string>(Object.entries(NAMED_RESULTS).map(([name, schema]) => [schema, name]));
  const refer = (schema: Schema) => {
    const name = schema.ref ?? names.get(schema);
    return name && COMPONENTS + name;
  };
  const jsonOf = (schema: Schema, unnamed: string) => {
    // A copy, since another route may have the same result under its own name.
    if (!refer(schema)) names.set({ ...schema }, unnamed);
    return { "application/json": { schema: { $ref: refer(schema) ?? COMPONENTS + unnamed } } };
  };

  const paths: Record<string, Record<string, object>> = {};
  for (const { at, summary, query, body, reply, status = 200 } of routes) {
    const [method = "", path = ""] = at.split(" ");
    const words = path.replaceAll("{", "by-").split(/\W+/).slice(2);
    const operationId =
      method.toLowerCase() + words.map((word) => word.replace(/./, (first) => first.toUpperCase())).join("");
    const asked = body && inputSchema(bodyCheck(body));
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        operationId,
        summary,
        tags: [path.split("/")[2]],
        parameters: [...pathParameters(path), ...queryParameters(queryCheck(query))],
        requestBody: asked && { required: "required" in asked, content: { "application/json": { schema: asked } } },
        responses: {
          [status]: {
            description: "Done",
            content:
              typeof reply === "string"
                ? { [reply]: { schema: { type: "string" } } }
                : jsonOf(reply, `${operationId}Reply`),
          },
          default: { description: "The cause, and the next step", content: jsonOf(Failure, "") },
        },
      },
    };
  }
  return {
    openapi: "3.1.0",
    info: { title: "agentbridge", version: VERSION, description: "One task board for all your coding agents" },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries([...names].map(([schema, name]) => [name, jsonSchemaOf(schema, refer)])),
    },
  };
}

function pathParameters(path: string): object[] {
  return placeholdersIn(path).map((name) => ({ name, in: "path", required: true, schema: { type: "string" } }));
}

/** Typed as they are once read, since in the address all are text. */
function queryParameters(check: z.ZodType): object[] {
  const { required = [] } = inputSchema(check);
  const { properties = {} } = z.toJSONSchema(check);
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

function inputSchema(check: z.ZodType) {
  const { $schema, ...schema } = z.toJSONSchema(check, { io: "input" });
  return schema;
}
