import Ajv from "ajv/dist/2020.js";
import { expect } from "vitest";
import { startServer } from "../support/server.js";

/** A server whose every answer to `json` must be just as its OpenAPI document says, with no field left undescribed. */
export async function describedServer(box, options) {
  const server = await startServer(box, options);
  const document = await server.json("GET /api/openapi.json");
  const close = (_, value) =>
    value?.properties && !value.additionalProperties ? { ...value, additionalProperties: false } : value;
  const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(
    JSON.parse(JSON.stringify(document), close),
    "api",
  );
  server.onAnswer = (route, status, json) => {
    const [method, path] = route.split(/[ ?]/);
    const fits = (pattern) => new RegExp(`^${pattern.replace(/\{\w+\}/g, "[^/]+")}$`).test(path);
    const operation = Object.keys(document.paths)
      .filter(fits)
      .map((one) => document.paths[one][method.toLowerCase()])
      .find(Boolean);
    const validate = ajv.getSchema(`api${operation.responses[status].content["application/json"].schema.$ref}`);
    void validate(json);
    expect(validate.errors ?? [], route).toEqual([]);
  };
  return Object.assign(server, { document });
}
