import { Bot, Eye, Terminal, Vote } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Shape } from "../../../results/named.ts";
import { asRefusal, pathOf, post } from "../../data/api.ts";
import { Graph, type Node } from "../../parts/graph.tsx";
import { Loading, Section } from "../../parts/page.tsx";

type Verdict = Shape<"Verdict">;

const PAUSE = 200;
const KINDS = {
  prompt: { icon: Bot, tone: "blue", caption: "Agent" },
  run: { icon: Terminal, tone: "gray", caption: "Command" },
  approval: { icon: Eye, tone: "violet", caption: "Your approval" },
  vote: { icon: Vote, tone: "amber", caption: "Vote" },
} as const;

/** The text has no outline of its own, so this is that of an earlier one. */
type Shown = Verdict & { isStale?: boolean };

/** The server's verdict on a text, at each pause in the typing. While there is a problem, the last good outline stays. */
export function useVerdict(
  { text, scope }: { text: string; scope: string },
  file: Verdict & { text: string; format: string },
  project: string,
  isOn: boolean,
): Shown {
  const [verdict, setVerdict] = useState<Shown>(file);
  const { format } = file;
  useEffect(() => {
    if (!isOn) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const { outline, problem } = await check({ text, format, scope }, project);
      if (isCurrent) setVerdict((last) => ({ outline: outline ?? last.outline, problem, isStale: !outline }));
    }, PAUSE);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, format, scope, project, isOn]);
  return verdict;
}

async function check(file: { text: string; format: string; scope: string }, project: string): Promise<Verdict> {
  try {
    return await post<Verdict>(pathOf(["workflow-files", "check"], { project }), file);
  } catch (error) {
    const { message, next } = asRefusal(error);
    return { outline: null, problem: { line: null, message, next } };
  }
}

export function Preview({ verdict: { outline, problem, isStale } }: { verdict: Shown }) {
  return (
    <Section title="Preview" tools={outline && isStale && <span class="meta">As it last was valid</span>}>
      {outline ? (
        <Graph nodes={outline.steps.map(nodeOf)} />
      ) : problem ? (
        <p class="hint">The graph shows once the file is valid.</p>
      ) : (
        <Loading />
      )}
    </Section>
  );
}

function nodeOf({ id, kind, agent, after, loopTo }: Shape<"Outline">["steps"][number]): Node {
  const look = KINDS[kind];
  const who = agent?.replace(/^\{\{\s*(?:inputs\.)?(.*?)\s*\}\}$/, "‹$1›");
  return { ...look, id, title: id, caption: (kind === "prompt" && who) || look.caption, after, loopTo };
}
