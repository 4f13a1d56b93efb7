import { descriptorOf } from "./opencode-family.js";
import { lendsTools, wakes } from "./plugin-hosts.js";
import { contract } from "./suite.js";

contract(descriptorOf("kilo"));
wakes("kilo");
for (const api of ["openai", "anthropic"]) lendsTools("kilo", api, { settingsFolder: ".config/kilo" });
