import { expect } from "vitest";
import { test } from "./fixtures.js";

test("a checklist is imported once for the team, and an edit reaches the other machine", async ({ network }) => {
  const { url } = await network.nats();
  const [first, second] = [network.machine(), network.machine()];
  for (const machine of [first, second]) {
    machine.write("shop/PLAN.md", "- [ ] Add a cart\n  Small\n- [ ] Ship it\n");
    await machine.connect(url);
  }
  await first.json("import PLAN.md --to codex --in-order");
  const body = "x".repeat(600);
  await first.json(["edit", "1", "--body", body, "--priority", "urgent"]);
  expect(await second.json("import PLAN.md --to codex --in-order")).toMatchObject({ tasks: 0 });
  await second.json("cancel 1 2");
  const task = await second.sees("1");
  expect([task.body, task.priority, task.thread[0].body]).toEqual([body, "urgent", "Small"]);
  expect((await second.json("report")).canceled).toHaveLength(2);
});
