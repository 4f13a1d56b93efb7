import { expect } from "vitest";

/** Runs doctor. `of("store")` and `of("codex login")` give the findings of one check, and `problems` names the bad ones. */
export async function doctor(box, flags = [], options = {}) {
  return report(await box.run(["doctor", "--json", ...flags], options));
}

export function report({ code, stdout, stderr }) {
  expect(stderr.replace(/\[fault at \w+]\n/g, "")).toBe("");
  const { ok, findings } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const nameOf = ({ host, check }) => (host ? `${host} ${check}` : check);
  const bad = findings.filter(({ status }) => status === "warning" || status === "failure");
  for (const finding of bad) expect(finding.fix, finding.message).toMatch(/\w/);
  return {
    ok,
    findings,
    problems: bad.map((finding) => `${finding.status} ${nameOf(finding)}`),
    of: (name) => findings.filter((finding) => nameOf(finding) === name),
  };
}

/** Matches a finding by its status and by parts of its message and fix. */
export function finding(status, message, fix) {
  const has = (part) => (part instanceof RegExp ? expect.stringMatching(part) : expect.stringContaining(part));
  return expect.objectContaining({ status, message: has(message), ...(fix && { fix: has(fix) }) });
}

/** The variables that run this code in a command before it starts. */
export function patched(box, code) {
  return { NODE_OPTIONS: `--require ${JSON.stringify(box.write("patch.cjs", code))}` };
}
