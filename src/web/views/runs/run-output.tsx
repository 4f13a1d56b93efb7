import { Ban, Check, Ellipsis, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import stripAnsi from "strip-ansi";
import { count } from "../../../base/text.ts";
import type { Shape } from "../../../results/named.ts";
import { pathOf, type Refusal } from "../../data/api.ts";
import { refresh } from "../../data/resource.ts";
import { follow } from "../../data/stream.ts";
import { type Block, Transcript } from "../../data/transcript.ts";
import { Loading, Problem, Section } from "../../parts/page.tsx";
import { plain, Words } from "../../parts/text.tsx";
import { Result } from "../task-history.tsx";

const CALLS = {
  open: { icon: Ellipsis, tone: "blue", label: "No result" },
  done: { icon: Check, tone: "green", label: "Done" },
  failed: { icon: X, tone: "red", label: "Failed" },
  denied: { icon: Ban, tone: "red", label: "Denied" },
};

export function Output({ run, isLive }: { run: Shape<"Run">; isLive: boolean }) {
  const { transcript, hasEnded, refusal } = useTranscript(run.runId);
  const { blocks, toolCalls, isCut } = transcript;
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  });

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: { currentTarget: Element }): void {
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 40;
  }

  const isAnswerShown = blocks.findLast(({ kind }) => kind === "text")?.text.trim() === run.text.trim();
  return (
    <>
      <Section title="Output" tools={toolCalls > 0 && <span class="meta">{count(toolCalls, "tool call")}</span>}>
        <Problem of={refusal} />
        <div
          ref={box}
          class="card output"
          role="log"
          aria-label="Output"
          aria-live="off"
          // biome-ignore lint/a11y/noNoninteractiveTabindex: so that the arrow keys scroll it
          tabIndex={0}
          onScroll={onScroll}
        >
          {isCut && <p class="note">The start is left out. The artifact output.log has it.</p>}
          {blocks.map((block) => (
            <Piece key={block.key} block={block} />
          ))}
          {!isLive && !hasEnded && !refusal && <Loading />}
          {isLive && <p class="note working">{doingOf(run)}</p>}
          {hasEnded && blocks.length === 0 && <p class="note">No output is kept of this run.</p>}
        </div>
      </Section>
      {(hasEnded || refusal) && run.text && !isAnswerShown && <Result title="Answer" text={run.text} />}
    </>
  );
}

function doingOf({ status, asking, suspended }: Shape<"Run">): string {
  if (suspended) return "Suspended";
  return asking
    ? "Waiting for you to allow or deny something"
    : status === "queued"
      ? "Waiting for its turn"
      : "Working";
}

function Piece({ block: { kind, text, tool } }: { block: Block }) {
  if (!tool) return <p class={kind}>{plain(stripAnsi(text)).trim()}</p>;
  const { icon: Icon, tone, label } = CALLS[tool.state];
  return (
    <details class="call">
      <summary>
        <Icon class="toned" data-tone={tone} role="img" aria-label={label} />
        <strong class="clip">
          <Words of={tool.name} />
        </strong>
        <span class="mono clip grow">
          <Words of={tool.gist} />
        </span>
      </summary>
      <pre>{plain(text) || "No input"}</pre>
      {tool.output && <pre>{plain(stripAnsi(tool.output))}</pre>}
    </details>
  );
}

function useTranscript(runId: string): { transcript: Transcript; hasEnded?: boolean; refusal?: Refusal } {
  const [state, setState] = useState<ReturnType<typeof useTranscript>>(() => ({ transcript: new Transcript() }));
  useLayoutEffect(() => {
    const transcript = new Transcript();
    let hasEnded = false;
    let hasUsedTool = false;
    let frame = 0;

    // Once a frame, however many events come.
    function draw(): void {
      // A call may have touched a file, which no commit tells of.
      if (hasUsedTool) refresh("time");
      [frame, hasUsedTool] = [0, false];
      setState({ transcript, hasEnded });
    }

    const stop = follow(pathOf(["runs", runId, "events"]), {
      onEvent({ event, data }) {
        hasEnded = event === "result";
        hasUsedTool ||= event === "tool_result";
        if (hasEnded) stop();
        else if (event !== "ping") transcript.add({ ...JSON.parse(data) });
        frame ||= requestAnimationFrame(draw);
      },
      onLost: (refusal, isFinal) => isFinal && setState({ transcript, refusal }),
    });
    return () => {
      stop();
      cancelAnimationFrame(frame);
    };
  }, [runId]);
  return state;
}
