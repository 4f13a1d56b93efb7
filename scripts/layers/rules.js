/**
 * What each folder of src/ may import besides itself, from the bottom up. A line holds for the subfolders too. A folder
 * that has no line may import nothing of ours. `.` is the files in src/ itself.
 */
export const MAY_IMPORT = {
  // Pure rules.
  base: "",
  board: "base",
  constitution: "",
  args: "base board",
  results: "base board",

  // The machine.
  platform: "base",
  bytecode: "",
  capture: "base",
  secrets: "base",
  system: "base board",
  hosts: "base board secrets",
  settings: "base board system hosts",
  faults: "base secrets system settings",
  store: "base board secrets system",
  worktree: "base board secrets system settings",
  transfer: "base board system",

  // Getting work done.
  runs: "base board secrets system hosts settings store worktree",
  workflows: "base board args secrets system hosts settings store worktree runs",
  landing: "base board secrets system hosts settings store worktree runs",
  delivery: "base board secrets system hosts settings store worktree runs workflows landing",
  setup: "base board secrets system hosts settings faults store worktree runs delivery",

  // One call, from its caller to its reply.
  context: "base board system hosts settings store worktree runs delivery",
  replies: "base board",
  verbs: "base args results context replies",
  features: `base board args results constitution capture secrets system hosts settings store worktree transfer
    runs workflows landing delivery setup context replies verbs`,

  // The faces.
  hook: "args base board system hosts context replies features",
  mcp: "base args hosts context replies verbs features",
  http: "base board args results system hosts context replies verbs features mcp",
  library: "base board args results bytecode faults context verbs features",
  tui: "base board args results system context replies verbs features",
  web: "base board results",
  cli: "base args system faults delivery context replies verbs features hook mcp http tui",
  ".": "base bytecode faults hook cli",
};

/** These run in a browser too, so they import nothing from Node. */
export const WITHOUT_NODE = ["base", "board", "args", "results", "web"];

/** Only this folder may ask which system this is. Any other may import it, unless it runs in a browser too. */
export const PLATFORM = "platform";

/** These may also name a system, to say where another program keeps its files there. */
export const MAY_NAME_SYSTEMS = ["hosts"];

/** The most files that a folder may hold directly. */
export const MAX_FILES = 25;
