export const HUMAN = "human";
/** The name under which housekeeping and the courier act. */
export const SYSTEM = "agentbridge";
