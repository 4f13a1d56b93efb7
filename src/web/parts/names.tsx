import { Folder, Workflow } from "lucide-preact";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { link } from "../data/route.ts";
import { useMe, useProject } from "../data/scope.ts";
import { hueOf } from "./format.ts";
import { Words } from "./text.tsx";

export function Avatar({ name, state }: { name: string; state?: string }) {
  const letters = [...`${name}`].slice(0, 2).join("");
  const style = { "--hue": hueOf(`${name}`) };
  return <span class="avatar" aria-hidden="true" data-letters={letters} data-state={state} style={style} />;
}

export function Who({ name }: { name: string | null }) {
  if (name === WORKFLOW) {
    return (
      <span class="tag">
        <Workflow />
        No agent
      </span>
    );
  }
  return (
    <span class="who">
      {name ? <Avatar name={name} /> : <span class="avatar nobody" />}
      <span class="clip">
        <Words of={name ?? "anyone"} />
      </span>
    </span>
  );
}

/** Only where several projects are on screen. */
export function ProjectTag({ name }: { name: string | null }) {
  const { projects } = useMe();
  if (useProject() || !name || projects.length < 2) return null;
  return (
    <span class="tag">
      <Folder />
      <span class="clip">
        <Words of={name} />
      </span>
    </span>
  );
}

export function Reference({ to, id }: { to: "task" | "run" | "workflow"; id: string }) {
  return (
    <a class="reference" href={link(`${to}s`, id)}>
      <Words of={to === "run" ? id : `${to} ${id}`} />
    </a>
  );
}
