import { Coins } from "lucide-preact";
import { useState } from "preact/hooks";
import { detailText } from "../../base/attempt-detail.ts";
import { count } from "../../base/text.ts";
import { clockTime } from "../../base/time.ts";
import type { Shape } from "../../results/named.ts";
import { link } from "../data/route.ts";
import { dollars, whole } from "../parts/format.ts";
import { type Budget, ChangeBudget, PauseWork, usedOf, useLimits } from "../parts/limits.tsx";
import { ProjectTag } from "../parts/names.tsx";
import { Await, Empty, More, Page, Section } from "../parts/page.tsx";
import { Badge } from "../parts/status.tsx";
import { Sentence, Words } from "../parts/text.tsx";

type Limits = Shape<"Limits">;

const FIRST_BUDGETS = 50;
const when = (time: string) => clockTime(Date.parse(time), Date.now());

export function LimitsView() {
  const loaded = useLimits();
  return (
    <Page title="Limits" tools={<PauseWork />}>
      <Await on={loaded}>
        {({ limits, today, budgets }) => (
          <div class="stack reading">
            <Section title="Waiting for a limit">
              {limits.length > 0 ? (
                <Waits of={limits} />
              ) : (
                <p class="hint">No work waits for a pause, a budget or a rate limit.</p>
              )}
            </Section>
            <Section title="Today's budget">
              {today ? (
                <Today of={today} />
              ) : (
                <p class="hint">
                  The day has no budget. Set <code>budget.dailyCostUsd</code> or <code>budget.dailyTokens</code> in{" "}
                  <code>config.json</code>.
                </p>
              )}
            </Section>
            <Section title="Budgets of open tasks" total={budgets.length}>
              <Budgets of={budgets} />
            </Section>
          </div>
        )}
      </Await>
    </Page>
  );
}

function Waits({ of }: { of: Limits["limits"] }) {
  return (
    <ul class="card list wraps">
      {of.map(({ detail, tasks: [first = "", ...others], until }) => (
        <li key={`${detail} ${until}`}>
          <p class="grow">
            <a class="reference" href={link("tasks", first)}>
              Task {first}
            </a>{" "}
            {others.length > 0 ? `and ${others.length} more wait` : "waits"}, as <Sentence of={detailText(detail)} />.
          </p>
          <Badge tone={until ? "blue" : "amber"}>{until ? `Goes on ${when(until)}` : "Waits for you"}</Badge>
        </li>
      ))}
    </ul>
  );
}

function Today({ of }: { of: NonNullable<Limits["today"]> }) {
  const { costUsd, dailyCostUsd, tokens, dailyTokens, hasUnknownCost, endsAt } = of;
  const cost = costUsd === null ? "An unknown amount" : `${hasUnknownCost ? "At least " : ""}${dollars(costUsd)}`;
  return (
    <div class="card padded quota">
      {dailyCostUsd !== null && (
        <Share label={`${cost} of ${dollars(dailyCostUsd)}`} used={costUsd ?? 0} of={dailyCostUsd} />
      )}
      {dailyTokens !== null && (
        <Share label={`${whole(tokens)} of ${whole(dailyTokens)} tokens`} used={tokens} of={dailyTokens} />
      )}
      <p class="meta">
        It is for all projects, and begins anew {when(endsAt)}.{hasUnknownCost && " Some runs have reported no cost."}
      </p>
    </div>
  );
}

function Share({ label, used, of }: { label: string; used: number; of: number }) {
  return (
    <div data-tone={used >= of ? "red" : used >= 0.8 * of ? "amber" : "green"}>
      {label}
      <progress aria-label={label} value={used} max={of} />
    </div>
  );
}

function Budgets({ of }: { of: Budget[] }) {
  const [shown, setShown] = useState(FIRST_BUDGETS);
  if (of.length === 0) {
    return (
      <Empty icon={Coins} title="No open task has a budget" command='agentbridge send codex "…" --max-cost 2'>
        A task stops at its limit of cost, tokens or time. Set one under Run options in New task, or with:
      </Empty>
    );
  }
  return (
    <>
      <ul class="card list wraps" aria-label={count(of.length, "budget")}>
        {of.slice(0, shown).map((budget) => (
          <li key={budget.taskId}>
            <div class="grow">
              <a class="clip" href={link("tasks", budget.taskId)}>
                <Words of={budget.subject} />
              </a>
              <div class="row meta">
                #{budget.taskId} · {usedOf(budget)} <ProjectTag name={budget.project} />
              </div>
            </div>
            {budget.isUsedUp && <Badge tone="amber">Used up</Badge>}
            <ChangeBudget taskId={budget.taskId} isPrimary={budget.isUsedUp} />
          </li>
        ))}
      </ul>
      <More when={of.length > shown} onClick={() => setShown(shown * 4)} />
    </>
  );
}
