import { render } from "preact";
import { App } from "./app.tsx";
import { startRouting } from "./data/route.ts";
import { takeCredentials } from "./data/session.ts";

// First, so that the router never sees a token.
addEventListener("hashchange", takeCredentials);
takeCredentials();
startRouting();
render(<App />, document.body);
