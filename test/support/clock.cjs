// Preloaded into a command to run it at another time.
const now = Date.now;
Date.now = () => now() + Number(process.env.CLOCK_SHIFT_MS);
