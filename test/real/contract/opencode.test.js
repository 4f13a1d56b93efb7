import { descriptorOf } from "./opencode-family.js";
import { lendsTools, wakes } from "./plugin-hosts.js";
import { contract } from "./suite.js";

contract(descriptorOf("opencode"));
wakes("opencode");
for (const api of ["openai", "anthropic"]) lendsTools("opencode", api, { settingsFolder: ".config/opencode" });
