// A change in its second round, after a comment on a line of the first.
import { stageChange } from "../../test/support/staged-change.js";

const BEFORE = `import { gateway } from "./gateway.ts";
import type { Order, Receipt } from "./order.ts";

export async function charge(order: Order): Promise<Receipt> {
  const answer = await gateway.charge(order.card, order.total);
  if (answer.status === "declined") throw new Error("The card was declined.");
  return { order: order.id, reference: answer.reference };
}
`;
const charge = (options) =>
  BEFORE.replace('order.ts";', 'order.ts";\nimport { retry } from "./retry.ts";').replace(
    "const answer = await gateway.charge(order.card, order.total);",
    `const send = () => gateway.charge(order.card, order.total${options});\n  const answer = await retry(send, { tries: 3, pause: 250 });`,
  );
const RETRY = `import { setTimeout as delay } from "node:timers/promises";
import { isTimeout } from "./gateway.ts";

/** Only a timeout is tried again, and each pause is twice the last. */
export async function retry<Result>(work: () => Promise<Result>, { tries = 3, pause = 100 }) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === tries || !isTimeout(error)) throw error;
      await delay(pause * 2 ** (attempt - 1));
    }
  }
}
`;
const TEST = `import { charge } from "../../src/pay/charge.ts";

test("a paid order gets a receipt", async () => {
  expect(await charge(order)).toEqual({ order: "o-1", reference: "r-1" });
});
`;
const NEW_TEST = `
test("a timeout never charges twice", async () => {
  gateway.timeOutOnce();
  await charge(order);
  expect(gateway.charges).toHaveLength(1);
});
`;
const DOCS = "# Payments\n\nA card is charged when its order is placed.\n";

/** Returns the task's id. */
export async function playReview(box) {
  const { id, handedIn } = await stageChange(box, {
    agent: "coder",
    subject: "Retry failed card payments",
    check: "node test/run.js",
    files: {
      "src/pay/charge.ts": BEFORE,
      "test/pay/charge.test.ts": TEST,
      "test/run.js": 'console.log("Test files  9 passed\\n     Tests  64 passed");\n',
    },
    rounds: [
      {
        files: { "src/pay/charge.ts": charge(""), "src/pay/retry.ts": RETRY },
        result: "Timeouts are tried three times.",
      },
      {
        files: {
          "src/pay/charge.ts": charge(", { key: order.id }"),
          "test/pay/charge.test.ts": TEST + NEW_TEST,
          "web/payments.md": DOCS,
        },
        result: "Timeouts are tried three times, with the order's id as the idempotency key.",
      },
    ],
  });
  const body = "A timeout may come after the card was charged. Can this charge it twice?";
  await box.json(["comment", id, "--at", "src/pay/charge.ts:7", "--body", body]);
  await box.json(["review", id, "--verdict", "changes", "--body", "See the comment."]);
  await handedIn(2);
  return id;
}
