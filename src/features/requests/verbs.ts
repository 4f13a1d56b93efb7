import { arg } from "../../args/arg.ts";
import { Settled } from "../../results/tasks.ts";
import { type CommandOffer, lazy, verb } from "../../verbs/verb.ts";

const settle = () => import("./settle.ts");
const allowed = () => import("./allowed.ts");
const id = arg.id("the task whose run asks", { isRequired: true });
const request = arg.text("only if the open request has this id, which the task's JSON gives", { placeholder: "id" });

const ALLOWED: CommandOffer = {
  heading: "Running agents",
  summary: "List or take back the commands that this project's runs may use unasked",
  examples: ["allowed", "allowed revoke 3fa2c81d", "allowed revoke --all"],
};

/** None is a tool, since only the person may use them. */
export const REQUEST_VERBS = [
  verb({
    name: "allow",
    summary: "Let a run do what it has asked for",
    args: {
      id,
      always: arg.flag("that exact command from now on, in this project"),
      request: { ...request, http: { isRequired: true } },
    },
    words: ["id"],
    result: Settled,
    cli: { heading: "Running agents", examples: ["allow 12", "allow 12 --always"] },
    http: { at: "POST /api/tasks/{id}/allow", needsLinkToken: true },
    run: lazy(settle, "allow"),
    inTerminal: lazy(settle, "allowInTerminal"),
  }),
  verb({
    name: "deny",
    summary: "Refuse what a run has asked for",
    args: { id, body: arg.prose("what the agent is told, up to 4,000 characters"), request },
    words: ["id"],
    result: Settled,
    cli: { heading: "Running agents", shorthand: ["body"], examples: ["deny 12", "deny 12 'Use the copy in vendor/'"] },
    http: { at: "POST /api/tasks/{id}/deny" },
    run: lazy(settle, "deny"),
  }),
  verb({
    name: "allowed list",
    summary: "What `allow --always` has remembered",
    isReadOnly: true,
    cli: ALLOWED,
    run: lazy(allowed, "listAllowed"),
  }),
  verb({
    name: "allowed revoke",
    summary: "Have runs ask for these again",
    args: { ids: arg.repeated("as the list gives them"), all: arg.flag("all of this project's") },
    words: ["ids"],
    cli: ALLOWED,
    run: lazy(allowed, "revokeAllowed"),
  }),
];
