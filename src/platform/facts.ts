// What differs between systems, by name. Every command loads this file, so it holds only what costs nothing to know.

/** Only for a host's folder, which says where that host keeps its files on each system. */
export const SYSTEM = process.platform;

const isWindows = SYSTEM === "win32";

// Files.
/** Permissions, and with them the executable bit. */
export const HAS_FILE_MODES = !isWindows;
/** Windows reserves them for administrators, but not junctions and hard links. */
export const MAKES_SYMLINKS = !isWindows;
export const HAS_O_NOFOLLOW = !isWindows;
/** Windows cannot, and need not. */
export const SYNCS_FOLDERS = !isWindows;
export const REPLACES_OPEN_FILES = !isWindows;

// Programs.
/** Without it there is no gate, no login shell and no heredoc, and words are quoted as for cmd.exe. */
export const HAS_SH = !isWindows;
/** A `.cmd` or `.bat` file is a program, whose arguments cmd.exe reads. */
export const RUNS_BATCH_FILES = isWindows;
/** With them come signals. */
export const HAS_PROCESS_GROUPS = !isWindows;
/** Linux takes 128 KiB in one argument, and Windows 32 Ki characters in all. */
export const LONGEST_ARGUMENT = isWindows ? 30_000 : 120_000;
/** The same for a configured command, whose prompt has the line nearly to itself. */
export const COMMAND_ARGUMENT_KIB = isWindows ? 30 : 128;
export const HOME_VARIABLE = isWindows ? "USERPROFILE" : "HOME";
export const VARIABLES_IGNORE_CASE = isWindows;
/** What tells of other processes. */
export const PROCESS_SOURCE = SYSTEM === "linux" ? "proc" : isWindows ? undefined : "ps";
/** Only bubblewrap gives a command a network of its own. */
export const SANDBOX = SYSTEM === "linux" ? "bubblewrap" : SYSTEM === "darwin" ? "seatbelt" : undefined;
