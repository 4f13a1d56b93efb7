// Preloaded into a command, to make its stdout pass for a colour terminal that is COLUMNS wide.
const fs = require("node:fs");
const { fstatSync } = fs;
fs.fstatSync = (fd, ...rest) => Object.assign(fstatSync(fd, ...rest), fd === 1 && { isCharacterDevice: () => true });
const { getColorDepth } = require("node:tty").WriteStream.prototype;
Object.assign(process.stdout, { isTTY: true, columns: Number(process.env.COLUMNS), getColorDepth });
