import { Lock, Moon, Sun } from "lucide-preact";
import { useCell } from "./data/cell.ts";
import { connection } from "./data/live.ts";
import { link } from "./data/route.ts";
import { chosenProject, useMe, useProject } from "./data/scope.ts";
import { theme, toggleTheme } from "./data/theme.ts";
import { Options } from "./parts/fields.tsx";
import { compact } from "./parts/format.ts";
import { Badge } from "./parts/status.tsx";
import { PLACES } from "./routes.tsx";

const CONNECTIONS = { connecting: "Connecting", live: "Live", lost: "Offline" };

export function Sidebar({ current, waiting }: { current?: string; waiting: number }) {
  const { projects, readOnly } = useMe();
  const state = useCell(connection);
  const isDark = useCell(theme) === "dark";
  return (
    <header class="sidebar">
      <div class="brand">
        <img src="icon.svg" alt="" width="22" height="22" />
        <span>agentbridge</span>
      </div>
      <select
        aria-label="Show project"
        value={useProject()}
        onInput={(event) => chosenProject.set(event.currentTarget.value)}
      >
        <option value="">All projects</option>
        <Options of={projects.map(({ name }) => [name, name])} />
      </select>
      <nav aria-label="Views">
        {PLACES.map(({ path, title, icon: Icon }) => (
          <a key={path} href={link(path)} aria-current={path === current ? "page" : undefined}>
            <Icon />
            <span>{title}</span>
            {path === "" && waiting > 0 && <span class="count">{compact(waiting)}</span>}
          </a>
        ))}
      </nav>
      <div class="sidebar-foot">
        <span class="connection" data-state={state}>
          <span>{CONNECTIONS[state]}</span>
        </span>
        {readOnly && <Badge icon={Lock}>Read-only</Badge>}
        <button
          type="button"
          class="button quiet square"
          aria-label={`Use the ${isDark ? "light" : "dark"} theme`}
          onClick={toggleTheme}
        >
          {isDark ? <Sun /> : <Moon />}
        </button>
      </div>
    </header>
  );
}
