/** About three months old, and the oldest that are not refused. */
export const OLD_RELEASES = [
  { claude: "2.1.287", codex: "0.160.0" },
  { claude: "2.1.223", codex: "0.150.0" },
];
