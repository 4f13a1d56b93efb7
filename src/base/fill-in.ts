/** The options that take prose, and have a twin that reads it from a file. */
const PROSE = / --(result|body|summary|directive) '…'/;

/**
 * A command for an agent to fill in, with its prose on stdin. Prose has backticks, `$` and apostrophes, and only a
 * quoted heredoc passes them all on as they are. PowerShell has none, but its single quotes run nothing.
 */
export function withHeredoc(command: string, hasHeredocs: boolean): string {
  if (!hasHeredocs || !PROSE.test(command)) return command;
  return `${command.replace(PROSE, " --$1-file -")} <<'EOF'\n…\nEOF`;
}
