import { valueAt } from "../../hosts/common/host.ts";
import { readText } from "../settings-file.ts";

/** A host's settings, or nothing if they cannot be read. The check of the wiring says why. */
export function settingsIn(file: string, parse: (text: string) => unknown): unknown {
  try {
    return parse(readText(file) ?? "");
  } catch {
    return undefined;
  }
}

export function listAt(value: unknown, ...path: string[]): unknown[] {
  const found = valueAt(value, ...path);
  return Array.isArray(found) ? found : [];
}
