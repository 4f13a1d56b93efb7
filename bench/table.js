export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function header(...cells) {
  console.log();
  row(...cells);
  row(...cells.map(() => "---"));
}

/** A figure beside its limit. One that is over it fails the benchmark. */
export function against(limit, value, unit, digits = 2) {
  if (value > limit) process.exitCode = 1;
  return `${value.toFixed(digits)}${unit} (${value > limit ? "OVER" : "limit"} ${limit})`;
}
