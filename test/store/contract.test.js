import { test } from "../support/fixtures.js";
import { journalContract } from "./contract.js";

journalContract(test.extend({ places: ({ box }, use) => use([box, box]) }));
