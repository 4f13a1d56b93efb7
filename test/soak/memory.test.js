import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { startHttp } from "../../soak/faces.js";
import { Ledger } from "../../soak/ledger.js";
import { Server } from "../../soak/server.js";
import { test } from "../support/fixtures.js";
import { until } from "../support/scratch.js";

test("a server that has logged a fault does not keep the source maps that it read for the stack", async ({ box }) => {
  const keptAfterRead = async (isReady) => {
    const server = new Server("http", () => startHttp(box), new Ledger());
    await server.call({ as: "human", verb: "board" });
    await until(isReady);
    return (await server.memory()).kept;
  };
  await box.json("send --subject Hello --no-wake");
  const usual = await keptAfterRead(() => true);

  // The next server cannot write the file that it has rebuilt.
  box.write("room for the journal alone", "");
  rmSync(join(box.data, "board.json"));
  box.write(join(box.folder("home/.agentbridge/log"), "faults.jsonl"), "");
  const kept = await keptAfterRead(() => /"src\/store\/[\w/-]+\.ts:\d+/.test(box.read("log/faults.jsonl")));

  expect(kept - usual).toBeLessThan(4 * 1024 * 1024);
});
