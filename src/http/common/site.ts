import type { HttpBindings } from "@hono/node-server";
import type { Context } from "hono";
import type { Access } from "../../context/access.ts";
import type { Connection } from "../../context/context.ts";
import type { Feed } from "./feed.ts";
import type { ProxyState } from "./proxy-state.ts";

/** One running server. */
export interface Site {
  connection: Connection;
  access: Access;
  feed: Feed;
  /** What it listens on. */
  host: string;
  isReadOnly?: boolean;
  /** Its own flags, which count for a request that does not say otherwise. */
  defaults: { as?: string; project?: string; toolsets?: string[] };
  /** Good for one exchange against the browser's token, since others on this machine can read a command line. */
  ticket?: string;
  /** Set if it serves the model APIs. */
  proxy?: ProxyState;
}

export interface Setting {
  Bindings: HttpBindings;
}

export type Exchange = Context<Setting>;
