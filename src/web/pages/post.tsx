import type { Shape } from "../../results/named.ts";
import { pathOf } from "../data/api.ts";
import { useResource } from "../data/resource.ts";
import { useMe } from "../data/scope.ts";
import { Composer } from "../parts/composer.tsx";
import { labelOf } from "../parts/format.ts";
import { ProjectTag, Who } from "../parts/names.tsx";
import { POST_STEPS } from "../parts/need-steps.ts";
import { Await, Facts, Page } from "../parts/page.tsx";
import { Age, Prose } from "../parts/text.tsx";
import { Checkpoint, Directive, Receipts } from "../views/guidance.tsx";

/** A message, a line of the log, or an entry of the memory. */
type Note = Pick<Shape<"Message">, "id" | "kind" | "from" | "project" | "createdAt"> &
  Partial<Shape<"Message"> & { what: string; why: string | null }>;
type Post = Shape<"Guidance"> | Shape<"Checkpoint"> | Note;

/** All of anything on the board that is not a task. */
export function PostView({ id }: { id: string }) {
  const loaded = useResource<Post>(pathOf(["posts", id]));
  return (
    <Page title={`${labelOf(loaded.data?.kind ?? "post")} ${id}`}>
      <Await on={loaded}>
        {(post) => (
          <div class="lines reading">
            {"directive" in post ? (
              <Directive item={post} />
            ) : "summary" in post ? (
              <Checkpoint item={post} />
            ) : (
              <NoteCard of={post} />
            )}
            <Reply to={post} />
          </div>
        )}
      </Await>
    </Page>
  );
}

function NoteCard({ of: { from, to, project, createdAt, body, what, why, replyTo, recipients } }: { of: Note }) {
  return (
    <article class="card padded lines">
      <div class="row meta">
        <Who name={from} />
        {to && <>to {to === "all" ? "all agents" : <Who name={to} />}</>}
        <ProjectTag name={project} />
        <Age at={createdAt} />
      </div>
      <Prose of={body ?? what} />
      <Facts of={{ "In reply to": replyTo && <Prose of={replyTo.text} />, Why: why && <Prose of={why} /> }} />
      {recipients && <Receipts of={recipients} />}
    </article>
  );
}

function Reply({ to: post }: { to: Post }) {
  const { id, kind, from, project } = post;
  const isBlocker = "summary" in post && post.blocker !== null && !post.closed;
  if (from === useMe().name || !(isBlocker || kind === "message")) return null;
  return (
    <Composer
      subject={{ id, by: from, waitingFor: null, project }}
      actions={isBlocker ? ["guide", "dismiss"] : ["message"]}
      ownSteps={POST_STEPS}
      prompt={isBlocker ? "How to go on" : "Your reply"}
    />
  );
}
