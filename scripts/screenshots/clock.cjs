// Preloaded into every process of the story, so that a week passes in seconds. The file says how long ago it is.
const { readFileSync } = require("node:fs");

const now = Date.now;
Date.now = () => now() - Number(readFileSync(process.env.STORY_CLOCK, "utf8"));
