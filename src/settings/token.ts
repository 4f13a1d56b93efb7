import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { BridgeError, messageOf, systemCodeOf } from "../base/errors.ts";
import { type Paths, tokenPath } from "./paths.ts";
import { readTextFile } from "./text-file.ts";

const MAX_CHARACTERS = 1000;

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** `where` names its source. The token itself is in no message. */
export function checkToken(input: string, where: string): string {
  const token = input.trim();
  if (/^[!-~]+$/.test(token) && token.length <= MAX_CHARACTERS) return token;
  const message = `The token in ${where} must be 1 to 1,000 ASCII characters, without spaces.`;
  throw new BridgeError("BAD_CONFIG", message, "Make one with `openssl rand -hex 32`.");
}

/** The token of a server that was given none. It lasts, so that its clients need to be set up only once. */
export function storedToken(paths: Paths): { token: string; path: string } {
  const path = tokenPath(paths);
  const refuse = (problem: string, next: string) => new BridgeError("BAD_CONFIG", `${path} ${problem}.`, next);
  try {
    mkdirSync(paths.trusted, { recursive: true, mode: 0o700 });
    writeFileSync(path, `${newToken()}\n`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST")
      throw refuse(`cannot be written (${messageOf(error)})`, "Set AGENTBRIDGE_TOKEN.");
  }
  return { token: checkToken(readTextFile(path, "AGENTBRIDGE_TOKEN", refuse) ?? "", path), path };
}
