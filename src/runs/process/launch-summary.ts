import { MAX_TEXT_BYTES } from "../../base/input.ts";
import { shorten } from "../../base/text.ts";
import { sumUsage, type Usage } from "../../board/model/usage.ts";
import type { AgentEvent, Trouble } from "../../hosts/launch/launcher.ts";

export const MAX_DENIALS = 50;

/** What one launch's events add up to, in bounded memory. */
export class LaunchSummary {
  sessionId: string | undefined;
  model: string | undefined;
  usage: Usage = {};
  hasUsedTools = false;
  readonly denied: string[] = [];
  /** What it has said since its last tool call, up to a little more than an answer may hold. */
  said = "";
  /** Its last word on how it went. */
  verdict: { answer: string } | Trouble | undefined;
  /** What it was last retrying for, if it has not got past that. */
  retrying: Trouble | undefined;

  take(event: AgentEvent): void {
    switch (event.type) {
      case "session":
        this.sessionId = event.sessionId ?? this.sessionId;
        this.model = event.model ?? this.model;
        return;
      case "text":
        this.retrying = undefined;
        if (this.said.length <= MAX_TEXT_BYTES) this.said += event.text;
        return;
      case "tool":
        this.hasUsedTools = true;
        this.retrying = undefined;
        this.said = "";
        return;
      case "denied":
        if (this.denied.length < MAX_DENIALS) this.denied.push(callText(event.name, event.input));
        return;
      case "usage":
        this.usage = { ...this.usage, ...sumUsage(event.usage) };
        return;
      case "retry":
        this.retrying = troubleIn(event);
        return;
      case "error":
        this.verdict = troubleIn(event);
        return;
      case "answer":
        this.verdict = { answer: event.text ?? this.said };
        return;
      case "quota":
      case "context":
      case "thinking":
      case "tool_result":
        return;
    }
  }
}

export function callText(tool: string, input: unknown): string {
  return shorten(`${tool} ${JSON.stringify(input) ?? ""}`, 4000);
}

function troubleIn({ code, message, retryAfterMs }: Trouble): Trouble {
  return { code, message, retryAfterMs };
}
