// How the help divides the commands. A command is in the topic of the heading that its verb names.
import type { Heading } from "../verbs/verb.ts";
import type { Command } from "./commands.ts";

export interface Topic {
  /** As it is typed after `help`, so no command may have it. */
  name: string;
  about: string;
}

/** In the order of the help. */
const TOPICS: Record<Heading, Topic> = {
  "Handing out work": { name: "sending", about: "Plans, dependencies; edit, reassign or reopen a task" },
  "Doing work": { name: "working", about: "Decline a task, reserve files" },
  Reading: { name: "reading", about: "The terminal board, the report, history and search" },
  "Landing changes": { name: "landing", about: "Land a change; worktrees and snapshots" },
  "Running agents": { name: "running", about: "Headless runs, what they are allowed, taking one over" },
  Workflows: { name: "workflows", about: "Several steps, each by the agent of your choice" },
  "Working past a limit": { name: "limits", about: "Quota, accounts, hand-off, pause and resume" },
  Guidance: { name: "steering", about: "Guidance, checkpoints and a project's rules" },
  Team: { name: "team", about: "Agents, projects and their checks, messages, memory" },
  "Bringing data in and out": { name: "data", about: "Import, export, the archive, other machines" },
  "Installing and checking": { name: "installing", about: "Uninstall, shell completion" },
  "For hosts": { name: "serving", about: "MCP, HTTP, and what hosts call" },
};

export const CHOOSING = {
  name: "choosing",
  about: "Send, ask or a workflow? Comment, message or guide?",
  text: `To have work done:
  send AGENT TEXT     Work that you do not wait for, such as a change to the
                      code. It goes to the agent's open session, or launches
                      one. The agent may edit, and may ask you back. The result
                      comes to your inbox.
  ask AGENT PROMPT    An answer that you want now. It starts a headless run,
                      read-only by default, waits, and prints the answer.
  workflow run NAME   Steps that follow each other without you, such as plan,
                      implement, test and review. pipeline, fix and ensemble
                      are ready-made ones.

To tell an agent something:
  comment ID TEXT     About one task. It stays in the task's thread, and reaches
                      whoever works on it, even in mid-run.
  message AGENT TEXT  News that needs no reply, and is about no one task.
  guide AGENT TEXT    An instruction, whatever the task. The agent has to
                      acknowledge it, and you see whether it has.

Without AGENT, message and guide go to all. Neither launches an agent.`,
};

export const ALL_TOPICS: Topic[] = [CHOOSING, ...Object.values(TOPICS)];
export const TOPIC_NAMES = ALL_TOPICS.map(({ name }) => name);

/** What the short help lists, each in its usual form. */
export const EVERYDAY: Record<string, string[]> = {
  "Handing out work": [
    "send AGENT TEXT",
    "ask AGENT PROMPT",
    "wait ID",
    "answer ID TEXT",
    "comment ID TEXT",
    "review ID",
    "cancel ID",
    "undo ID",
  ],
  Reading: ["inbox", "board", "show ID", "diff ID", "why ID", "ui"],
  "Doing work": ["claim ID", "question ID TEXT", "done ID TEXT", "release ID"],
  "Getting started": ["setup", "doctor"],
};

export interface Section extends Topic {
  heading: string;
  commands: Command[];
}

export function sectionsOf(commands: Command[]): Section[] {
  return Object.entries(TOPICS).map(([heading, topic]) => ({
    ...topic,
    heading,
    commands: commands.filter((command) => command.heading === heading && !command.isHidden),
  }));
}
