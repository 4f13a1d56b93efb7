import { BridgeError, messageOf, systemCodeOf } from "../../base/errors.ts";

const SYMLINK = "Symlinks in the data folder are never followed. Put the real file there, or set AGENTBRIDGE_HOME.";

export function cannotRead(path: string, error: unknown): BridgeError {
  const next = systemCodeOf(error) === "ELOOP" ? SYMLINK : "Check that it is a file that you may read, in a folder.";
  return new BridgeError("STORE_UNAVAILABLE", `Cannot read ${path} (${causeOf(error)}).`, next);
}

export function cannotWrite(folder: string, error: unknown): BridgeError {
  const code = systemCodeOf(error) ?? "";
  if (["ENOSPC", "EDQUOT", "EFBIG"].includes(code)) {
    const message = `There is no room left on the disk that holds ${folder} (${code}). Nothing was stored.`;
    return new BridgeError("STORE_UNAVAILABLE", message, "Free some space, then repeat the command.");
  }
  const next = isDenied(error)
    ? `In a sandbox, use the agentbridge MCP tools, or let it write ${folder} (Codex: writable_roots; Claude Code: sandbox.filesystem.allowWrite). Otherwise check the folder's permissions.`
    : "Check that AGENTBRIDGE_HOME names a folder on a local disk.";
  return new BridgeError(
    "STORE_UNAVAILABLE",
    `Cannot write to ${folder} (${causeOf(error)}). Nothing was stored.`,
    next,
  );
}

export function damageIn(path: string, { description }: { description: string }): string {
  return `The journal ${path} is damaged: ${description}.`;
}

export function isDenied(error: unknown): boolean {
  return ["EROFS", "EACCES", "EPERM"].includes(systemCodeOf(error) ?? "");
}

export function mayBeStored(error: unknown): BridgeError {
  return new BridgeError(
    "MAYBE_STORED",
    `The change was written, but the disk did not confirm it (${causeOf(error)}). It may be stored.`,
    "Run `agentbridge activity` to check before you repeat it. A send with a key is always safe to repeat.",
  );
}

const OUR_FAULT = "This is a fault in agentbridge. Report it, with the output of `agentbridge doctor`.";

export function unreadableDraft(): BridgeError {
  return new BridgeError(
    "FAILED",
    "The change would not be read back from the journal. Nothing was stored.",
    OUR_FAULT,
  );
}

export function notApplied(error: unknown): BridgeError {
  return new BridgeError(
    "FAILED",
    `The change is in the journal, but could not be applied to the board (${messageOf(error)}).`,
    `Run \`agentbridge board\` to see how things stand. ${OUR_FAULT}`,
  );
}

function causeOf(error: unknown): string {
  return systemCodeOf(error) ?? messageOf(error);
}
