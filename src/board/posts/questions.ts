// Which of an advisor's questions an answer is for.
import { BridgeError } from "../../base/errors.ts";
import { count, quoted } from "../../base/text.ts";
import { ALL, type Post, type Question, receiptOf } from "../model/post.ts";

const NAMED = /^\s*(\d+\.\d+):\s*(?=\S)/;
const MAX_LISTED = 20;

/** Such as `12.2`, for the second question of guidance 12. */
export function labelOfQuestion({ guidance, number }: Question): string {
  return guidance === undefined ? String(number) : `${guidance}.${number}`;
}

export function questionsOf({ id, questions = [] }: Post): Question[] {
  return questions.map((text, index) => ({ guidance: id, number: index + 1, text }));
}

/**
 * Gives the answers without their labels, and the question of each. A label may be left out where only one question
 * can be meant. `round` is this round's guidance and checkpoints, oldest first.
 */
export function matchAnswers(given: string[], round: Post[], name: string): Pick<Post, "answers" | "asked"> {
  const guidance = round.filter(
    ({ to, from, questions }) => questions && (to === name || (to === ALL && from !== name)),
  );
  const all = guidance.flatMap(questionsOf);
  if (all.length === 0) return { answers: given };

  const answered = new Set(round.flatMap(({ from, asked = [] }) => (from === name ? asked.map(labelOfQuestion) : [])));
  const open = guidance
    .flatMap((post) => (post.closed ? [] : questionsOf(post)))
    .filter((question) => !answered.has(labelOfQuestion(question)));
  // A question that came after the caller last looked is not the one that it means.
  const isKnown = ({ guidance: id }: Question) => guidance.some((post) => post.id === id && receiptOf(post, name));
  const [only] = all.length === 1 ? all : open.length === 1 ? open.filter(isKnown) : [];

  const asked = given.map((answer) => {
    const label = NAMED.exec(answer)?.[1];
    const question = label === undefined ? only : all.find((one) => labelOfQuestion(one) === label);
    if (question) return question;
    throw whichOne(answer, label, open.length > 0 ? open : all);
  });
  return { answers: given.map((answer) => answer.replace(NAMED, "")), asked };
}

function whichOne(answer: string, label: string | undefined, questions: Question[]): BridgeError {
  const listed = questions.slice(-MAX_LISTED);
  const problem =
    label === undefined
      ? `The answer ${quoted(answer, 60)} does not say which question it is for.`
      : `You were asked no question ${label}.`;
  const lines = [
    `${problem} Nothing was stored.`,
    ...listed.map((question) => `${labelOfQuestion(question)}: ${quoted(question.text, 200)}`),
    ...(questions.length > listed.length
      ? [`(And ${count(questions.length - listed.length, "older question")}.)`]
      : []),
  ];
  const example = listed.map(labelOfQuestion).at(0);
  return new BridgeError(
    label === undefined ? "AMBIGUOUS" : "NOT_FOUND",
    lines.join("\n"),
    `Repeat it with the question's number at the start of each answer, as in '${example}: …'.`,
  );
}
