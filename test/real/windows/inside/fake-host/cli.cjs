#!/usr/bin/env node
// Stands in for a host that npm has installed. It runs the script that a test has written for it.
const { execSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");

const args = process.argv.slice(2);
const prompt = args.at(-1) ?? fs.readFileSync(0, "utf8");
const script = fs.readFileSync(join(homedir(), `${process.env.AGENTBRIDGE_AGENT}.js`), "utf8");
const bridge = (line) => execSync(`agentbridge ${line}`, { encoding: "utf8" });
const given = { args, prompt, fs, spawn, bridge, require };
new Function(...Object.keys(given), script)(...Object.values(given));
