import { badInput } from "../../base/input.ts";
import { oneLine, shorten } from "../../base/text.ts";
import type { SendRequest } from "./send.ts";

/** As much as a list shows of a subject. */
const SUBJECT_CHARACTERS = 100;

/** Makes a subject, and if need be a body, of the text in `send AGENT TEXT`. No word of it is lost. */
export function withText(request: SendRequest, text: string | undefined): SendRequest {
  if (request.subject !== undefined) {
    if (text === undefined) return request;
    throw badInput(
      "Both a text and --subject were given.",
      "Leave out --subject, or give the text after --body. A text of several words needs quotes.",
    );
  }
  const [first = "", ...others] = (text ?? "").trim().split(/[\r\n]/, 2);
  if (first === "") {
    throw badInput(
      "The text or subject is missing or empty.",
      "Run `agentbridge send AGENT '…'`, saying what is to be done.",
    );
  }
  const hasBody = request.body !== undefined;
  if (others.length === 0 && (hasBody || first.length <= SUBJECT_CHARACTERS)) return { ...request, subject: first };
  if (hasBody) throw badInput("Both a text of several lines and a body were given.", "Give them as one text.");
  const subject = shorten(oneLine(first), SUBJECT_CHARACTERS).replace(/ \S{0,20}…$/, "…");
  return { ...request, subject, body: text };
}
