import { messageOf } from "../base/errors.ts";
import { badInput } from "../base/input.ts";
import { printable } from "../base/text.ts";
import { type ServerOptions, type Serving, serve } from "../http/server.ts";
import { jsonText } from "../replies/reply.ts";
import { Interruption } from "../system/interruption.ts";
import { print } from "../system/print.ts";
import type { Terminal } from "../verbs/verb.ts";

export interface ServeOptions {
  port: number;
  host?: string;
  open?: boolean;
  readOnly?: boolean;
  toolsets?: string[];
  proxy?: boolean;
  ignoreTuning?: boolean;
}

/** Stays until it is interrupted. */
export function runServer(options: ServeOptions, terminal: Terminal, isForBrowser: boolean): Promise<void> {
  const { port, toolsets, open } = options;
  const { as, project, json } = terminal.options;
  const host = (options.host ?? "127.0.0.1").trim().replace(/^\[(.*)\]$/, "$1");
  if (host === "") throw badInput("--host is empty.", "Name an address, or leave it out.");
  const proxy = proxyOf(options);
  return terminal.answer(
    async (context) => {
      const request = { host, port, isForBrowser, needsTicket: open, proxy, defaults: { as, project, toolsets } };
      const serving = await serve(context, request, new Interruption().listen());
      const { url, browserToken, tokenFile = null, ticket } = serving;
      const link = browserToken ? `${url}/#token=${browserToken}` : url;
      await print(
        1,
        json
          ? jsonText({ url: link, tokenFile })
          : printable(greeting(serving, link) + (proxy ? proxyGreeting(serving) : "")),
      );
      if (ticket) void openBrowser(`${url}/#ticket=${ticket}`).catch((error) => context.warn(noBrowser(error)));
      await serving.stopped;
      return undefined;
    },
    { isReadOnly: options.readOnly },
  );
}

function proxyOf({ proxy, ignoreTuning, readOnly }: ServeOptions): ServerOptions["proxy"] {
  if (proxy && readOnly) {
    throw badInput("--proxy starts a run for each call, which --read-only forbids.", "Leave one of them out.");
  }
  if (ignoreTuning && !proxy) throw badInput("--ignore-tuning is for the proxy.", "Add --proxy, or leave it out.");
  return proxy ? { ignoresTuning: ignoreTuning } : undefined;
}

function proxyGreeting({ workspace }: Serving): string {
  return `\nThe model APIs are at /v1. Their runs ${workspace ? `may edit files in ${workspace}` : "are read-only"}.`;
}

function greeting({ url, browserToken, tokenFile }: Serving, link: string): string {
  if (browserToken) return `The dashboard is at ${link}\nWhoever has this link can act as you, until you press Ctrl-C.`;
  const token = tokenFile ? `The token is in ${tokenFile}` : "The token is that in AGENTBRIDGE_TOKEN.";
  return `Listening on ${url}\nThe dashboard is at /, REST at /api, and MCP at /mcp.\n${token}`;
}

async function openBrowser(link: string): Promise<void> {
  // It is an ES module that is not bundled, whose default export an `import()` from here would wrap once more.
  const { default: open }: typeof import("open") = require("open");
  const opener = await open(link);
  await new Promise<void>((resolve, reject) => {
    opener.once("error", reject).once("exit", (code) => (code ? reject(new Error(`exit code ${code}`)) : resolve()));
  });
}

function noBrowser(error: unknown): string {
  return `No browser could be opened (${messageOf(error)}). Open the link yourself.`;
}
