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

/** The server's verdict on a text, at each pause in the typing. While there is a problem, the last good outline stays. */
export function useVerdict(
  text: string,
  file: Verdict & { text: string; format: string },
  project: string,
  isOn: boolean,
): Verdict {
  const [verdict, setVerdict] = useState<Verdict>(file);
  const { format } = file;
  useEffect(() => {
    if (!isOn) return;
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const { outline, problem } = await check(text, format, project);
      if (isCurrent) setVerdict((last) => ({ outline: outline ?? last.outline, problem }));
    }, PAUSE);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [text, format, project, isOn]);
  return verdict;
}

async function check(text: string, format: string, project: string): Promise<Verdict> {
  try {
    return await post<Verdict>(pathOf(["workflow-files", "check"], { project }), { text, format });
  } catch (error) {
    const { message, next } = asRefusal(error);
    return { outline: null, problem: { line: null, message, next } };
  }
}

export function Preview({ verdict: { outline, problem } }: { verdict: Verdict }) {
  return (
    <Section title="Preview" tools={outline && problem && <span class="meta">As it last was valid</span>}>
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
