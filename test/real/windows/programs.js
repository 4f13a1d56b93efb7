import { join } from "node:path";
import { HOSTS_FOLDER } from "../hosts/pinned.js";

/** The builds for Windows. */
export const FOLDER = join(HOSTS_FOLDER, "windows");
export const NODE_FOLDER = join(FOLDER, "node");
export const GIT = join(FOLDER, "git", "git.exe");
