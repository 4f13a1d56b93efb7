import { ArchiveRestore, FolderGit2, RefreshCw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { count, sizeText } from "../../base/text.ts";
import type { Shape } from "../../results/named.ts";
import { pathOf, post } from "../data/api.ts";
import { useResource } from "../data/resource.ts";
import { link } from "../data/route.ts";
import { useProject } from "../data/scope.ts";
import { Deed } from "../parts/form.tsx";
import { labelOf } from "../parts/format.ts";
import { Await, Empty, Facts, Page, Section } from "../parts/page.tsx";
import { Place } from "../parts/place.tsx";
import { Badge, Status } from "../parts/status.tsx";
import { plain, Words } from "../parts/text.tsx";

type Worktree = Shape<"Worktrees">["worktrees"][number];
/** Makes a request that changes the list, and resolves to `done`. */
type Change = (path: string[], done: string, body?: object) => Promise<string>;

export function WorktreesView() {
  // Measuring reads every folder, so it is done when asked for, and not at every commit.
  const [looks, setLooks] = useState(0);
  const lookAgain = () => setLooks((before) => before + 1);
  const change: Change = async (path, done, body) => {
    await post(pathOf(["worktrees", ...path]), body);
    lookAgain();
    return done;
  };
  const tools = (
    <button type="button" class="button" onClick={lookAgain}>
      <RefreshCw />
      Measure again
    </button>
  );
  return (
    <Page title="Worktrees" tools={tools}>
      <List key={looks} change={change} />
    </Page>
  );
}

function List({ change }: { change: Change }) {
  const project = useProject();
  const loaded = useResource<Shape<"Worktrees">>(pathOf("worktrees", { project, all: !project }), "never");
  return (
    <Await on={loaded}>
      {({ worktrees, spare }) => (
        <div class="stack reading">
          <Section
            title="Of tasks"
            total={worktrees.length}
            tools={
              worktrees.length > 0 && (
                <span class="meta">{sizeText(worktrees.reduce((sum, { bytes }) => sum + bytes, 0))} in all</span>
              )
            }
          >
            {worktrees.length === 0 && (
              <Empty icon={FolderGit2} title="No task has a worktree">
                A run that edits works in a copy of your checkout, which stays until its change has landed.
              </Empty>
            )}
            {worktrees.map((worktree) => (
              <Card key={`${worktree.taskId} ${worktree.checkout}`} of={worktree} change={change} />
            ))}
          </Section>
          {spare.count > 0 && (
            <Section title="Spare">
              <div class="card padded row">
                <p class="grow">
                  {count(spare.count, "empty worktree")} for the next tasks to start faster: {sizeText(spare.bytes)}.
                </p>
                <Deed
                  label="Remove spares"
                  icon={Trash2}
                  work={() => change(["remove"], "The spares are removed.", { spare: true })}
                />
              </div>
            </Section>
          )}
        </div>
      )}
    </Await>
  );
}

function Card({ of, change }: { of: Worktree; change: Change }) {
  const { taskId, subject, status, project, checkout, branch, path, bytes, reason } = of;
  const remove = () =>
    change([taskId, "remove"], `The worktree of task ${taskId} is removed, and all that it held is saved.`);
  const restore = () => change([taskId, "restore"], `The worktree of task ${taskId} is back.`);
  return (
    <article class="card need" aria-label={`The worktree of task ${taskId}`}>
      <header>
        {status && <Status of={status} />}
        <h3>
          {subject === null ? (
            `Task ${taskId}`
          ) : (
            <a href={link("tasks", taskId)}>
              <Words of={subject} />
            </a>
          )}
        </h3>
        <Badge>{sizeText(bytes)}</Badge>
      </header>
      <div class="row meta">
        <span>#{taskId}</span>
        <Place of={{ project, branch, folder: checkout }} />
      </div>
      <Facts
        of={{
          Why: <Words of={`${labelOf(reason)}.`} />,
          Where: path ? <code>{plain(path)}</code> : "Removed. All that it held is saved.",
        }}
      />
      {subject !== null && (
        <div class="row">
          {path ? (
            <Deed label="Remove" icon={Trash2} work={remove} />
          ) : (
            <Deed label="Restore" icon={ArchiveRestore} work={restore} />
          )}
        </div>
      )}
    </article>
  );
}
