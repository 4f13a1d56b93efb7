import { render } from "preact";
import { App } from "./app.tsx";
import { shareWithNewTabs } from "./data/new-tab.ts";
import { startRouting } from "./data/route.ts";
import { takeCredentials } from "./data/session.ts";

// First, so that the router never sees a token.
addEventListener("hashchange", takeCredentials);
takeCredentials();
shareWithNewTabs();
startRouting();
render(<App />, document.body);
