export const GEMINI_MODEL = "gemini-2.5-pro";

/** The Gemini API, streamed. `server.js` says what a format has to provide. */
export const geminiContent = {
  path: /^\/v1beta\/models\/[^/]+:streamGenerateContent$/,

  errors: {
    401: {
      error: { code: 401, message: "Request had invalid authentication credentials.", status: "UNAUTHENTICATED" },
    },
    429: { error: { code: 429, message: "Resource has been exhausted.", status: "RESOURCE_EXHAUSTED" } },
  },

  read: (body) => ({
    hasTools: body.tools?.some(({ functionDeclarations }) => functionDeclarations?.length > 0),
    messages: [{ ...body.systemInstruction, role: "system" }, ...body.contents].flatMap(({ role, parts = [] }) =>
      parts.map(({ text = "", functionResponse }) =>
        functionResponse
          ? { role: "tool", call: functionResponse.id, text: Object.values(functionResponse.response).join("\n") }
          : { role: role === "model" ? "assistant" : role, text },
      ),
    ),
  }),

  events({ id, text, call, tokens = 10 }) {
    const part = call ? { functionCall: { id, name: call.name, args: call.input } } : { text };
    const usageMetadata = { promptTokenCount: tokens, candidatesTokenCount: 10, totalTokenCount: tokens + 10 };
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }], usageMetadata }];
  },
};
