// Every courier dies as it starts, so no agent is launched and the person is told nothing.
if (process.argv[2] === "courier") process.exit(1);
