import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import { PRIORITIES, type Priority } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { waitsFor, whoHasHad } from "../../board/posts/post-inbox.ts";
import { checkItems, checkWords } from "../../board/posts/post-input.ts";
import { act, type Context, dispatch } from "../../context/context.ts";
import { checkAddress, makePost, recipientsOf, replyingTo, requirePost } from "../items/posts.ts";
import { becomeAdvisor } from "./rounds.ts";

export interface GuideRequest {
  directive?: string;
  questions?: string[];
  approvals?: string[];
  priority?: Priority;
  to?: string;
  replaces?: string[];
  withdraw?: string[];
  /** The checkpoint whose blocker it answers. */
  replyTo?: string;
  key?: string;
  wake: boolean;
}

export interface Guided {
  /** Absent if older guidance was only withdrawn. */
  post?: Post;
  voided: Post[];
}

/** All of it is parsed by every command, and told to every new session. */
const MAX_STANDING = 200;

export async function guide(context: Context, request: GuideRequest): Promise<Guided> {
  const { directive } = request;
  const details = {
    questions: checkItems(request.questions, "question"),
    approvals: checkItems(request.approvals, "approved action"),
  };
  const address = request.to === undefined ? undefined : checkAddress(request.to, context);
  const older = async () => ({
    replaced: await ownGuidance(request.replaces, context),
    withdrawn: await ownGuidance(request.withdraw, context),
  });
  const voided = async () => Object.values(await older()).flat();

  if (
    !directive?.trim() &&
    request.withdraw?.length &&
    !request.replaces?.length &&
    request.replyTo === undefined &&
    !details.questions &&
    !details.approvals
  ) {
    await act(context, async (view) => ({
      events: (await voided()).flatMap((old) => voiding(old, "withdrawn", request, view)),
    }));
    await dispatch(context);
    return { voided: await voided() };
  }
  const body = checkWords(directive, "directive", "guide --to NAME --directive '…'");
  const decide = async (view: CallerView) => {
    const { replaced, withdrawn } = await older();
    const reply =
      request.replyTo === undefined
        ? undefined
        : replyingTo(await requireBlocker(request.replyTo, context), address, view);
    const to = reply?.draft.to ?? address ?? sameTarget(replaced);
    // Correcting a blocker's wording must not lift it, and an agent that is blocked is idle until it is woken.
    const kept = PRIORITIES.findLast((level) => replaced.some((old) => old.priority === level));
    const priority = request.priority ?? kept ?? (reply ? "urgent" : "normal");
    if (replaced.length + withdrawn.length === 0) refuseTooMuch(view);
    const before = [
      ...becomeAdvisor(view),
      ...(reply?.receipts ?? []),
      ...replaced.flatMap((old) => voiding(old, "replaced", request, view, to)),
      ...withdrawn.flatMap((old) => voiding(old, "withdrawn", request, view)),
    ];
    const replaces = replaced.length > 0 ? replaced.map(({ id }) => id) : undefined;
    const wake = (request.wake && priority !== "normal") || undefined;
    return {
      before,
      draft: {
        kind: "guidance" as const,
        to,
        priority,
        body,
        ...details,
        replaces,
        recipients: recipientsOf(to, view),
        wake,
        ...(reply?.draft ?? carriedOver(replaced, to)),
      },
    };
  };
  const post = await makePost(context, decide, { kind: "guidance", key: request.key, body, to: address });
  return { post, voided: await voided() };
}

async function requireBlocker(id: string, context: Context): Promise<Post> {
  const post = await requirePost(context, id, ["checkpoint"], "checkpoints");
  if (post.blocker) return post;
  throw badInput(
    `Checkpoint ${post.id} has no blocker to reply to.`,
    `Leave out --reply-to, and name ${post.from} with --to.`,
  );
}

/** From outside any project, a correction would otherwise reach all of them. A corrected reply is still that reply. */
function carriedOver([first, ...others]: Post[], to: string): Partial<Pick<Post, "project" | "replyTo">> {
  if (!first || others.some(({ project }) => project !== first.project)) return {};
  return { project: first.project, replyTo: others.length === 0 && first.to === to ? first.replyTo : undefined };
}

async function ownGuidance(ids: string[] | undefined, context: Context): Promise<Post[]> {
  const { name } = context.caller.actor;
  const posts = new Map<string, Post>();
  for (const id of checkItems(ids, "id") ?? []) {
    const post = await requirePost(context, id, ["guidance"], "guidance --all");
    if (name !== post.from && name !== HUMAN) {
      const message = `Guidance ${post.id} can be replaced or withdrawn only by its author, ${post.from}. You are ${name}.`;
      throw new BridgeError("NOT_ALLOWED", message, `Ask ${post.from === HUMAN ? "" : `${post.from} or `}the person.`);
    }
    posts.set(post.id, post);
  }
  return [...posts.values()];
}

function sameTarget(replaced: Post[]): string {
  const [to = ALL, ...others] = new Set(replaced.map(({ to }) => to));
  if (others.length === 0) return to;
  throw badInput("The guidance to replace went to several targets.", "Say whom the new guidance is for.");
}

/** Whoever has had it is told that it is void, unless its replacement tells them. */
function voiding(
  old: Post,
  how: "replaced" | "withdrawn",
  { wake }: GuideRequest,
  { board }: CallerView,
  successorTo?: string,
): BoardEvent[] {
  if (old.closed?.how === "replaced") {
    const successor = [...board.posts.values()].find(({ replaces }) => replaces?.includes(old.id));
    throw new BridgeError(
      "CONFLICT",
      `Guidance ${old.id} was replaced already${successor ? `, by ${successor.id}` : ""}. Nothing was stored.`,
      "Name the newer guidance instead: `agentbridge guidance --all`.",
    );
  }
  if (closingOf(old, board)) return [];
  const recipients = whoHasHad(old).filter((name) => successorTo !== ALL && successorTo !== name);
  const restored: BoardEvent[] = board.posts.has(old.id) ? [] : [{ type: "post.restored", post: old.id, record: old }];
  return [
    ...restored,
    { type: "post.closed", post: old.id, how, recipients, wake: (wake && old.priority !== "normal") || undefined },
  ];
}

function refuseTooMuch({ board, project }: CallerView): void {
  const standing = [...board.posts.values()].filter(
    (post) =>
      post.kind === "guidance" &&
      post.project === project &&
      (post.to === ALL ? !post.closed : waitsFor(post, post.to ?? "")),
  );
  if (standing.length < MAX_STANDING) return;
  throw new BridgeError(
    "CONFLICT",
    `${standing.length} pieces of guidance stand here, which is the limit.`,
    "Withdraw or replace some, or close the round with `agentbridge reset`.",
  );
}
