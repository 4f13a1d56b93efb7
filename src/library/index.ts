import { logFaults } from "../faults/listen.ts";

export { ask, fanout, race, run } from "./asking.ts";
export { openBoard } from "./board.ts";

logFaults("library");
