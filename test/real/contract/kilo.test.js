import { descriptorOf } from "./opencode-family.js";
import { lendsTools, wakes } from "./plugin-hosts.js";
import { contract } from "./suite.js";

contract(descriptorOf("kilo"));
wakes("kilo");
// Every start takes it many seconds, and its own model in the tests above already has the other API.
lendsTools("kilo", "anthropic", { settingsFolder: ".config/kilo" });
