// The steps of a task's code. A call belongs to the first step whose source files it has all come through.
const STEPS = {
  undo: ["landing/undo"],
  "moving the branch": ["landing/write", "worktree/trees/move-branch"],
  "writing the files": ["worktree/trees/write-files"],
  "recording the landing": ["landing/write"],
  check: ["landing/check"],
  "making the commit": ["landing/commit"],
  "giving it back": ["landing/conflict"],
  merge: ["landing/land"],
  "reading the hand-in": ["landing/record"],
  "clearing away": ["landing/clear"],
  "between phases": ["landing/drive"],
  "making the worktree": ["runs/worktree/open"],
  "the run": ["runs/supervise-run"],
};

function stepOf(files) {
  return Object.keys(STEPS).find((step) => STEPS[step].every((file) => files.includes(file)));
}

module.exports = { STEPS: Object.keys(STEPS), stepOf };
