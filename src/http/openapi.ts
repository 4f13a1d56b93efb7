import * as z from "zod";
import { CALLER, type Route } from "./route.ts";
import { Failure, ROUTE_SHAPES } from "./shapes.ts";

const COMPONENTS = "#/components/schemas/";

export function openApi(routes: Route[]): object {
  const names = z.registry<{ id: string }>();
  for (const [id, shape] of Object.entries(ROUTE_SHAPES)) names.add(shape, { id });
  const jsonOf = (shape: z.ZodType, unnamed: string) => {
    if (!names.has(shape)) names.add(shape, { id: unnamed });
    return { "application/json": { schema: { $ref: COMPONENTS + names.get(shape)?.id } } };
  };

  const paths: Record<string, Record<string, object>> = {};
  for (const { at, summary, query, body, reply, status = 200 } of routes) {
    const [method = "", path = ""] = at.split(" ");
    const words = path.replace("{", "by-").replace("{", "by-").split(/\W+/).slice(2);
    const operationId =
      method.toLowerCase() + words.map((word) => word.replace(/./, (first) => first.toUpperCase())).join("");
    const asked = body && inputSchema(z.strictObject(body));
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: {
        ...{ operationId, summary, tags: [path.split("/")[2]] },
        parameters: [...pathParameters(path), ...queryParameters({ ...query, ...CALLER })],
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
  // As inputs, these leave room for the fields that a later version adds.
  const { schemas } = z.toJSONSchema(names, { io: "input", uri: (id) => COMPONENTS + id });
  return {
    openapi: "3.1.0",
    info: { title: "agentbridge", version: VERSION, description: "One task board for all your coding agents" },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: Object.fromEntries(Object.entries(schemas).map(([name, { $schema, $id, ...schema }]) => [name, schema])),
    },
  };
}

function pathParameters(path: string): object[] {
  return [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
}

/** Typed as they are once read, since in the address all are text. */
function queryParameters(fields: z.ZodRawShape): object[] {
  const { required = [] } = inputSchema(z.object(fields));
  const { properties = {} } = z.toJSONSchema(z.object(fields));
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
}

function inputSchema(shape: z.ZodType) {
  const { $schema, ...schema } = z.toJSONSchema(shape, { io: "input" });
  return schema;
}
