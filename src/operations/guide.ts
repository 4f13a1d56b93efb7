import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { badInput } from "../board/input.ts";
import { ALL, type Post } from "../board/post.ts";
import { waitsFor, whoHasHad } from "../board/post-inbox.ts";
import { checkItems, checkWords } from "../board/post-input.ts";
import { closingOf } from "../board/rounds.ts";
import type { Situation } from "../board/situation.ts";
import { HUMAN, PRIORITIES, type Priority } from "../board/task.ts";
import { act, type Bridge, dispatch } from "./bridge.ts";
import { checkAddress, makePost, recipientsOf, requirePost } from "./posts.ts";
import { becomeAdvisor } from "./rounds.ts";

export interface GuideRequest {
  directive?: string;
  questions?: string[];
  approvals?: string[];
  priority?: Priority;
  to?: string;
  replaces?: string[];
  withdraw?: string[];
  wake: boolean;
}

export interface Guided {
  /** Absent if older guidance was only withdrawn. */
  post?: Post;
  voided: Post[];
}

/** All of it is parsed by every command, and told to every new session. */
const MAX_STANDING = 200;

export async function guide(bridge: Bridge, request: GuideRequest): Promise<Guided> {
  const { directive } = request;
  const details = {
    questions: checkItems(request.questions, "question"),
    approvals: checkItems(request.approvals, "approved action"),
  };
  const address = request.to === undefined ? undefined : checkAddress(request.to, bridge);
  const older = async () => ({
    replaced: await ownGuidance(request.replaces, bridge),
    withdrawn: await ownGuidance(request.withdraw, bridge),
  });
  const voided = async () => Object.values(await older()).flat();

  if (
    !directive?.trim() &&
    request.withdraw?.length &&
    !request.replaces?.length &&
    !details.questions &&
    !details.approvals
  ) {
    await act(bridge, async (situation) => ({
      events: (await voided()).flatMap((old) => voiding(old, "withdrawn", request, situation)),
    }));
    await dispatch(bridge);
    return { voided: await voided() };
  }
  const body = checkWords(directive, "directive", "guide --to NAME --directive '…'");
  const post = await makePost(bridge, async (situation) => {
    const { replaced, withdrawn } = await older();
    const to = address ?? sameTarget(replaced);
    // Correcting a blocker's wording must not lift it.
    const priority =
      request.priority ?? PRIORITIES.findLast((level) => replaced.some((old) => old.priority === level)) ?? "normal";
    if (replaced.length + withdrawn.length === 0) refuseTooMuch(situation);
    const before = [
      ...becomeAdvisor(situation),
      ...replaced.flatMap((old) => voiding(old, "replaced", request, situation, to)),
      ...withdrawn.flatMap((old) => voiding(old, "withdrawn", request, situation)),
    ];
    const replaces = replaced.length > 0 ? replaced.map(({ id }) => id) : undefined;
    const wake = (request.wake && priority !== "normal") || undefined;
    return {
      before,
      draft: {
        kind: "guidance",
        to,
        priority,
        body,
        ...details,
        replaces,
        recipients: recipientsOf(to, situation),
        wake,
      },
    };
  });
  return { post, voided: await voided() };
}

async function ownGuidance(ids: string[] | undefined, bridge: Bridge): Promise<Post[]> {
  const { name } = bridge.caller.actor;
  const posts = new Map<string, Post>();
  for (const id of checkItems(ids, "id") ?? []) {
    const post = await requirePost(bridge, id, ["guidance"], "guidance --all");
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
  { board }: Situation,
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

function refuseTooMuch({ board, project }: Situation): void {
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
