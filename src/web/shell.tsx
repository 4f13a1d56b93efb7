import { Check, WifiOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { SECOND } from "../base/time.ts";
import { notice } from "./data/action.ts";
import { useCell } from "./data/cell.ts";
import { connection } from "./data/live.ts";
import { route, segmentsOf } from "./data/route.ts";
import { useNeeds } from "./data/scope.ts";
import { PauseSign } from "./parts/limits.tsx";
import { Page, Problem } from "./parts/page.tsx";
import { plain, Words } from "./parts/text.tsx";
import { destinationOf } from "./routes.tsx";
import { Sidebar } from "./sidebar.tsx";

export function Shell() {
  const hash = useCell(route);
  const { under, title, view } = destinationOf(segmentsOf(hash));
  const waiting = useNeeds().data?.yours ?? 0;
  const main = useRef<HTMLElement>(null);
  const shown = useRef(hash);
  useLayoutEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ""}${plain(title)} · agentbridge`;
  }, [waiting, title]);
  // As a new page would: from its top, with the next Tab going into it.
  useLayoutEffect(() => {
    if (shown.current === hash) return;
    shown.current = hash;
    main.current?.focus({ preventScroll: true });
    for (const scroller of [main.current, window]) scroller?.scrollTo(0, 0);
  }, [hash]);

  return (
    <div class="shell">
      <button type="button" class="button primary skip" onClick={() => main.current?.focus()}>
        Skip to content
      </button>
      <Sidebar current={under} waiting={waiting} />
      <main ref={main} tabIndex={-1}>
        {useCell(connection) === "lost" && (
          <p class="sign" data-tone="amber" role="alert">
            <WifiOff />
            <span>
              The connection is lost, so this may be out of date. If the server has stopped, run{" "}
              <code>agentbridge ui</code> again.
            </span>
          </p>
        )}
        <PauseSign />
        <Boundary key={hash} title={title}>
          {view}
        </Boundary>
        <Toast />
      </main>
    </div>
  );
}

/** An item that was written into the data folder by hand costs one view at most. */
function Boundary({ title, children }: { title: string; children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  if (!error) return <>{children}</>;
  return (
    <Page title={title}>
      <Problem
        of={{ message: `This view cannot be drawn (${error}).`, next: "Run `agentbridge doctor` to check the board." }}
      />
    </Page>
  );
}

function Toast() {
  const current = useCell(notice);
  useLayoutEffect(() => {
    if (!current) return;
    const timer = setTimeout(() => notice.set(undefined), 4 * SECOND);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div role="status">
      {current && (
        <p class="toast">
          <Check />
          <Words of={current.text} />
        </p>
      )}
    </div>
  );
}
