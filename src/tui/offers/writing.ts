// Sending a task, and editing one.
import { createHash, randomUUID } from "node:crypto";
import { HUMAN } from "../../base/names.ts";
import type { Task } from "../../board/model/task.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import { objectionToEdit } from "../../features/backlog/decide-edit.ts";
import { textOf } from "../../features/items/read.ts";
import { chosenFor } from "../../features/items/run-options.ts";
import { send } from "../../features/tasks/send.ts";
import { sentReply } from "../../features/tasks/task-replies.ts";
import { place } from "../../replies/cells.ts";
import type { Field } from "../parts/form.ts";
import { callVerb, fieldsFor, inFolder, type Offer, PRIORITY, requestFor, sentences, textField } from "./offer.ts";

const SUBJECT: Field = { name: "subject", label: "Subject", isRequired: true };
/** Part of the key of the next task, until that has been sent. */
let attempt = randomUUID();

export function sendOffer(context: Context, to?: string): Offer {
  const own: Field[] = [
    { name: "to", label: "To", isName: true, hint: "anyone", value: to },
    SUBJECT,
    textField("Details", "optional"),
    PRIORITY,
    { name: "reviewer", label: "Reviewer", isName: true, hint: `none, ${HUMAN}` },
  ];
  return {
    key: "s",
    verb: "send",
    title: `New task${place(callerViewOf(inFolder(context)).project) || " outside any project"}`,
    fields: fieldsFor("send", own, ["key"]),
    async submit(values, everywhere) {
      const here = inFolder(everywhere);
      // A team's answer can be lost. The same form is then safe to send again, and a changed one is another task.
      const content = JSON.stringify([attempt, values]);
      const key = here.store.isShared ? createHash("sha256").update(content).digest("hex").slice(0, 16) : undefined;
      const sent = await send(here, { ...requestFor("send", values), key });
      attempt = randomUUID();
      return sentences(await sentReply(sent, here));
    },
  };
}

/** Only what the person has changed is stored, so that the form undoes no edit that was made meanwhile. */
export async function editOffers(task: Task, context: Context): Promise<Offer[]> {
  if (objectionToEdit(task, context)) return [];
  const { id, subject, priority, files } = task;
  const present = { ...chosenFor(task), files };
  const fields = fieldsFor(
    "edit",
    [
      { ...SUBJECT, value: subject },
      { ...textField("Details", "optional"), value: await textOf(context, task.body) },
      { ...PRIORITY, value: priority },
    ],
    ["id", "unset"],
    present,
  );
  const submit: Offer["submit"] = async (values, everywhere) => {
    const changed = fields.filter(({ name, value = "" }) => (values[name] ?? value) !== value);
    if (changed.length === 0) return "Nothing was changed.";
    const { wake: _, ...set } = requestFor("edit", Object.fromEntries(changed.map(({ name }) => [name, values[name]])));
    const given = Object.entries(set).filter(([, value]) => value !== undefined);
    const emptied = changed.map(({ name }) => name).filter((name) => !given.some(([key]) => key === name));
    const request = {
      ...Object.fromEntries(given),
      ...(emptied.includes("body") && { body: "" }),
      unset: emptied.filter((name) => name !== "body"),
    };
    return sentences(await callVerb("edit", await inProjectOf(everywhere, id), { ...request, id }));
  };
  const budget = fields.filter(({ name }) => name.startsWith("max")).map((field) => ({ ...field, isRare: false }));
  return [
    { key: "e", verb: "edit", title: `Edit task ${id}`, fields, submit },
    { key: "B", verb: "budget", title: `The budget of task ${id}`, fields: budget, submit },
  ];
}
