import { Box, Folder, GitBranch } from "lucide-preact";
import type { Shape } from "../../results/named.ts";
import { plain, Words } from "./text.tsx";

/** The project, the branch and the folder that something is about. The folder's whole path is its title. */
export function Place({ of }: { of: Pick<Shape<"TaskSummary">, "project" | "branch" | "folder"> }) {
  const { project, branch, folder } = of;
  const parts = [
    { name: "Project", Icon: Box, whole: project, text: project },
    { name: "Branch", Icon: GitBranch, whole: branch, text: branch },
    { name: "Folder", Icon: Folder, whole: folder, text: folder?.replace(/^.+(?=[/\\][^/\\]+$)/, "…") },
  ].filter(({ whole }) => whole);
  if (parts.length === 0) return null;
  return (
    <div class="row meta place">
      {parts.map(({ name, Icon, whole, text }) => (
        <span key={name} class="tag" title={plain(whole)}>
          <Icon role="img" aria-label={name} />
          <span class="clip">
            <Words of={text} />
          </span>
        </span>
      ))}
    </div>
  );
}
