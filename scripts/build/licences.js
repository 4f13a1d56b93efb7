// The notices of every package that is bundled, for the program or for the dashboard.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { packageFolderOf, ROOT } from "./checkout.js";

/** By package: the text of one that ships none, or of the packages that its makers have bundled into it. */
const SUPPLIED = join(ROOT, "scripts", "build", "licences");

/** `inputs` are the bundled files, from the checkout's root. */
export function licenceNotices(inputs) {
  const folders = new Set(inputs.flatMap((input) => packageFolderOf(input) ?? []));
  const notices = [...folders].sort().map((folder) => noticeOf(resolve(ROOT, folder)));
  return notices.join(`\n${"-".repeat(80)}\n\n`);
}

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const shipped = (pattern) => readdirSync(folder).flatMap((file) => (pattern.test(file) ? join(folder, file) : []));
  const supplied = join(SUPPLIED, `${name}.txt`);
  const licences = [...shipped(/^(licen[cs]e|copying)/i), supplied].filter(existsSync).map(textOf).filter(Boolean);
  if (licences.length === 0) throw new Error(`${name} is bundled, but has no licence text. Put it in ${supplied}.`);
  const others = shipped(/^(notice|third.?party)/i).map(textOf);
  return `${[`${name} ${version} (${license})`, ...licences, ...others].join("\n\n")}\n`;
}

function textOf(path) {
  return readFileSync(path, "utf8").trim();
}
