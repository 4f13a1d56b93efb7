import { CheckCheck } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { typedIn } from "../data/drafts.ts";
import { FIRST_NEEDS, useNeeds } from "../data/scope.ts";
import { PauseWork } from "../parts/limits.tsx";
import { Await, Empty, More, Page, Section } from "../parts/page.tsx";
import { draftKeyOf, NeedCard, UnsentReply } from "./need-card.tsx";
import { NewTask } from "./new-task.tsx";
import { TeamStrip } from "./team-strip.tsx";

type Need = Shape<"Need">;

export function NeedsView() {
  const [limit, setLimit] = useState(FIRST_NEEDS);
  const loaded = useNeeds(limit);
  const left = useLeftWithText(loaded.data?.needs ?? []);
  return (
    <Page
      title="Needs you"
      tools={
        <>
          <PauseWork />
          <NewTask />
        </>
      }
    >
      <div class="split">
        <div class="stack">
          {left.map((need) => (
            <UnsentReply key={need.cause} need={need} />
          ))}
          <Await on={loaded}>
            {({ needs, total, yours }) => (
              <>
                <Section title="Waiting for you" total={yours}>
                  {yours === 0 && (
                    <Empty icon={CheckCheck} title="Nothing needs you" command='agentbridge send codex "…"'>
                      Questions, approvals, blockers and stalled deliveries show here as they come. To hand out work:
                    </Empty>
                  )}
                  <Cards needs={needs.filter(({ isYours }) => isYours)} />
                </Section>
                {total > yours && (
                  <Section
                    title="Between agents"
                    total={total - yours}
                    tools={<span class="meta">You may step in</span>}
                  >
                    <Cards needs={needs.filter(({ isYours }) => !isYours)} />
                  </Section>
                )}
                <More when={total > needs.length} onClick={() => setLimit(limit + FIRST_NEEDS)} />
              </>
            )}
          </Await>
        </div>
        <TeamStrip />
      </div>
    </Page>
  );
}

function Cards({ needs }: { needs: Need[] }) {
  return (
    <>
      {needs.map((need) => (
        <NeedCard key={need.cause} need={need} />
      ))}
    </>
  );
}

/** Those that have left the list while a reply was being typed. */
function useLeftWithText(needs: Need[]): Need[] {
  const known = useRef<Need[]>([]);
  const left = known.current.filter(
    (old) => typedIn(draftKeyOf(old), "body") && !needs.some((need) => draftKeyOf(need) === draftKeyOf(old)),
  );
  known.current = [...left, ...needs];
  return left;
}
