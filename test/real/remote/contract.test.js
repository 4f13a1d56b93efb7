import { journalContract } from "../../store/contract.js";
import { test } from "./fixtures.js";

journalContract(
  test.extend({
    places: async ({ network }, use) => {
      const places = [network.machine(), network.machine()];
      await network.join((await network.nats()).url, ...places);
      await use(places);
    },
  }),
);
