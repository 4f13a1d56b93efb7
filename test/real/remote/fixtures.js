import { test as base } from "vitest";
import { Network } from "./machines.js";

/** `test`, with a `network` that ends with it. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads the pattern to find a fixture's dependencies
  network: async ({}, use) => {
    const network = new Network();
    await use(network);
    await network.close();
  },
}).concurrent;
