// A hook takes its output for written, though none of it is.
const fs = require("node:fs");

const { writeSync } = fs;
if (process.argv[2] === "hook")
  fs.writeSync = (fd, data, ...rest) => (fd === 1 ? data.length : writeSync(fd, data, ...rest));
