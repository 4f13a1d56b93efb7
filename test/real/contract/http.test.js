import { expect } from "vitest";
import { anthropicMessages } from "../model/anthropic-messages.js";
import { openaiChat } from "../model/openai-chat.js";
import { contract } from "./suite.js";

const STYLES = [
  { api: "openai", format: openaiChat, headers: { authorization: "Bearer dummy" } },
  { api: "anthropic", format: anthropicMessages, headers: { "x-api-key": "dummy", "anthropic-version": "2023-06-01" } },
];

for (const { api, format, headers } of STYLES) {
  contract({
    agent: `${api}-style`,
    launcher: "http",
    format,
    prepare: ({ box }) => Object.assign(box.env, { MODEL_KEY: "dummy" }),
    config: ({ url }) => ({ url, api, model: "scripted", keyVariable: "MODEL_KEY" }),
    expectRequest: (request) => expect(request.headers).toMatchObject(headers),
  });
}
