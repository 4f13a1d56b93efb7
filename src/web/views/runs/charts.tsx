import { ChartColumn } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Shape } from "../../../results/named.ts";
import { useLazy } from "../../data/lazy.ts";
import { useFilter } from "../../data/route.ts";
import { useList } from "../../data/scope.ts";
import { Segments } from "../../parts/form.tsx";
import { Who } from "../../parts/names.tsx";
import { Await, Empty, Loading, Page, Problem, Scroller, Section } from "../../parts/page.tsx";
import { Words } from "../../parts/text.tsx";
import {
  colorOf,
  type Figures,
  MEASURES,
  minutesEast,
  periodName,
  plotByAgent,
  plotByTime,
  RANGES,
  type Range,
  textOf,
} from "./chart-plots.ts";

interface Props {
  stats: Shape<"Stats">;
  range: Range;
  isByTime: boolean;
}

const loadCanvas = () => import("../../parts/chart-canvas.tsx");

export function ChartsView() {
  const [since, by] = [useFilter("range"), useFilter("by")];
  const range = Object.hasOwn(RANGES, since.value) ? (since.value as Range) : "7d";
  const isByTime = by.value !== "agent";
  const loaded = useList<Shape<"Stats">>("stats", {
    since: range,
    period: RANGES[range].period,
    offset: minutesEast(),
  });
  const tools = (
    <>
      <Segments
        label="Grouping"
        options={[
          [true, "By time"],
          [false, "By agent"],
        ]}
        value={isByTime}
        onChange={(wanted) => by.set(wanted ? "" : "agent")}
      />
      <Segments<Range>
        label="Range"
        options={[
          ["24h", "24h"],
          ["7d", "7d"],
          ["30d", "30d"],
        ]}
        value={range}
        onChange={since.set}
      />
    </>
  );
  return (
    <Page title="Charts" tools={tools}>
      <Await on={loaded}>
        {(stats) =>
          stats.total.runs === 0 ? (
            <Empty
              icon={ChartColumn}
              title={`No run has ended in the last ${range}`}
              command='agentbridge ask codex "What does src/cart.ts do?"'
            >
              Runs, success, tokens, cost, fallbacks and duration are charted here. Start a run:
            </Empty>
          ) : (
            <div class="stack">
              <Charts stats={stats} range={range} isByTime={isByTime} />
              <Table stats={stats} range={range} isByTime={isByTime} />
              <p class="hint">
                A canceled run counts as neither a success nor a failure. A duration leaves out the wait in the queue.
              </p>
            </div>
          )
        }
      </Await>
    </Page>
  );
}

function Charts({ stats, range, isByTime }: Props) {
  const { data: drawing, refusal } = useLazy(loadCanvas);
  return (
    <div class="lines">
      <Problem of={refusal} />
      <ul class="row meta legend" aria-label="Agents">
        {stats.agents.map(({ agent }) => (
          <li key={agent} style={{ "--color": colorOf(agent) }}>
            <Words of={agent} />
          </li>
        ))}
      </ul>
      <div class="charts">
        {MEASURES.map((measure) => {
          const plot = isByTime ? plotByTime(stats, measure, range) : plotByAgent(stats, measure);
          const total = measure.of(stats.total);
          const label = `${measure.title} by ${isByTime ? "time" : "agent"}. The table below has the figures.`;
          return (
            <section key={measure.title} class="card padded chart">
              <h2>{measure.title}</h2>
              <strong>{textOf(measure, stats.total)}</strong>
              <div class="plot">
                {total === null ? (
                  <p class="hint">No agent has reported this.</p>
                ) : drawing ? (
                  <drawing.ChartCanvas key={plot.type} plot={plot} label={label} />
                ) : (
                  !refusal && <Loading />
                )}
              </div>
            </section>
          );
        })}
      </div>
    </div>
  );
}

function Table({ stats, range, isByTime }: Props) {
  const groups = isByTime ? stats.periods.toReversed() : [{ ...stats, start: "" }];
  return (
    <Section title="Figures">
      <Scroller class="card scrolls" label="Table of figures">
        <table>
          <thead>
            <tr>
              {isByTime && <th>Period</th>}
              <th>Agent</th>
              {MEASURES.map(({ title }) => (
                <th key={title} class="figure">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          {groups.map(({ start, agents }) => (
            <tbody key={start}>
              {agents.map((figures, index) => (
                <Row key={figures.agent} figures={figures}>
                  {start && index === 0 && (
                    <th scope="rowgroup" rowSpan={agents.length}>
                      {periodName(Date.parse(start), range)}
                    </th>
                  )}
                  <th scope="row">
                    <Who name={figures.agent} />
                  </th>
                </Row>
              ))}
            </tbody>
          ))}
          <tfoot>
            <Row figures={stats.total}>
              <th scope="row" colSpan={isByTime ? 2 : 1}>
                Total
              </th>
            </Row>
          </tfoot>
        </table>
      </Scroller>
      <p class="hint">
        A run that fell back counts for each of its agents, and once in the total. A dash is a figure that was not
        reported.
      </p>
    </Section>
  );
}

function Row({ figures, children }: { figures: Figures; children: ComponentChildren }) {
  return (
    <tr>
      {children}
      {MEASURES.map((measure) => (
        <td key={measure.title} class="figure">
          {textOf(measure, figures)}
        </td>
      ))}
    </tr>
  );
}
