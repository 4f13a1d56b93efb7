import { useEffect, useState } from "preact/hooks";
import { count } from "../../base/text.ts";
import { visible } from "../../base/visible.ts";
import type { RequestJson } from "../../results/tasks.ts";
import { pathOf, post } from "../data/api.ts";
import { Composer } from "./composer.tsx";
import { Reference } from "./names.tsx";
import { Facts } from "./page.tsx";
import type { Step } from "./steps.ts";
import { Prose, Words } from "./text.tsx";

/** A request may take the place of another just as the person clicks. */
const UNREAD_MS = 600;

/** What a run asks the person for, whole, and the buttons that settle exactly that request. */
export function RequestCard({ taskId, request }: { taskId: string; request: RequestJson }) {
  const { id, runId, agent, tool, kind, subject, cwd, reason, minutes } = request;
  const [readable, setReadable] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setReadable(id), UNREAD_MS);
    return () => clearTimeout(timer);
  }, [id]);
  const settle = (route: string, given: object) => post(pathOf(["tasks", taskId, route]), { request: id, ...given });
  const steps: Record<string, Step> = {
    allow: {
      label: "Allow once",
      isPrimary: true,
      take: () => settle("allow", {}).then(() => `${agent} is allowed that once.`),
    },
    always: {
      label: "Always",
      confirm: "Let this project's runs use exactly this command from now on, outside any sandbox?",
      take: () => settle("allow", { always: true }).then(() => "That command is allowed from now on."),
    },
    deny: { label: "Deny", take: (_, { body }) => settle("deny", { body }).then(() => `${agent} is denied that.`) },
  };
  return (
    <div class="lines">
      <p>
        <Words of={agent} /> asks to{" "}
        {kind === "command" ? (
          "run this command"
        ) : (
          <>
            use the tool <Words of={tool} /> with this
          </>
        )}
        , outside any sandbox:
      </p>
      <Exact of={subject} />
      <Facts
        of={{
          In: <code>{visible(cwd)}</code>,
          "It says": reason && <Prose of={reason} />,
          Hidden: subject.includes("[redacted]") && "[redacted] stands for a word that looks like a secret.",
          Run: <Reference to="run" id={runId} />,
          Waits: `${count(minutes, "minute")} in all, and is then denied.`,
        }}
      />
      <Composer
        subject={{ id: taskId, by: agent, waitingFor: null, project: null }}
        turn={id}
        isDisabled={readable !== id}
        actions={kind === "command" ? ["allow", "always", "deny"] : ["allow", "deny"]}
        ownSteps={steps}
        prompt="If you deny it, what to do instead"
      />
    </div>
  );
}

/** What the person decides on. Nothing in it is cut, scrolled out of sight or left invisible. */
export function Exact({ of }: { of: string }) {
  return (
    <pre class="exact" dir="ltr">
      {visible(of)}
    </pre>
  );
}
