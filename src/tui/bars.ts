// The lines above and below the panes.
import { bold, flow, type Line, lineWidth, plain, quiet, type Span, spread } from "./parts/lines.ts";
import { TITLES } from "./survey.ts";
import { hasCode } from "./task-detail.ts";
import type { Tab, View } from "./view.ts";

const MAX_NOTICE_ROWS = 4;

export function tabBar(view: View, width: number): Line {
  const label = (tab: Tab, index: number, isShort: boolean): Line => {
    const amount = tab === "extra" ? 0 : view.survey.counts[tab];
    const isActive = tab === view.tab;
    const title = isShort && !isActive ? "" : ` ${tab === "extra" ? view.extra?.name : TITLES[tab]}`;
    const badge: Line = amount ? [tab === "needs" ? bold(` (${amount})`, "attention") : quiet(` (${amount})`)] : [];
    const name = isActive ? [bold(`${index + 1}${title}`, "accent")] : [quiet(`${index + 1}`), plain(title)];
    return [plain(index === 0 ? " " : "  "), ...name, ...(title || tab === "needs" ? badge : [])];
  };
  const bar = (isShort: boolean) => view.tabs.flatMap((tab, index) => label(tab, index, isShort));
  const tabs = bar(lineWidth(bar(false)) > width);
  const { name, scope } = view.survey;
  const both = [quiet(`${name} · ${scope} `)];
  return spread(tabs, lineWidth([...tabs, ...both]) + 2 <= width ? both : [quiet(`${name} `)], width);
}

export function noticeLines({ notices, trouble, survey }: View, width: number, rows: number): Line[] {
  const told = notices.length > 0 ? notices : survey.limits;
  const all: Span[] = trouble ? [{ text: trouble, tone: "bad" }, ...told] : told;
  const blocks = all.map((notice) => ({ ...notice, margin: plain(" ") }));
  return flow(blocks, width - 1).slice(0, Math.min(MAX_NOTICE_ROWS, rows >> 2));
}

type Hint = [key: string, what: string];

/** The keys that do something now, as many as fit. The last always shows. */
export function keyBar(view: View, width: number): Line {
  const hints = hintsFor(view);
  const line = () => hints.flatMap(([key, what]) => [bold(` ${key}`, "accent"), quiet(` ${what} `)]);
  while (hints.length > 1 && lineWidth(line()) > width) hints.splice(-2, 1);
  return line();
}

function hintsFor({ form, isHelping, page, review, detail, target, tab, survey }: View): Hint[] {
  if (form) {
    // "Enter cancel" would read as the way out of the form.
    const verb = form.spec.verb.startsWith("cancel") ? "confirm" : form.spec.verb;
    const hints: Hint[] = [["Enter", form.hasUnreadText ? "read on" : form.isAtEnd ? verb : "next"]];
    if (!form.isAtEnd && !form.hasUnreadText) hints.push(["Ctrl-S", verb]);
    if (form.inputs.length > 1) hints.push(["Tab", "field"]);
    if (form.inputs[form.focus]?.isLong) hints.push(["Ctrl-J", "new line"]);
    if (!form.hasAll) hints.push(["Ctrl-O", "more"]);
    return [...hints, ["Esc", "leave"]];
  }
  if (isHelping) return [["Esc", "back"]];
  const hints = (detail?.offers ?? []).map(({ key, verb }): Hint => [key, verb]);
  if (review) {
    const verdicts = hints.filter(([key]) => "ybLU".includes(key));
    const comment: Hint[] = review.commentOffer ? [["c", "comment"]] : [];
    return [["Esc", "back"], ...comment, ...verdicts, ...review.hints, ["?", "keys"]];
  }
  if (detail?.task && hasCode(detail.task)) hints.splice(detail.request ? hints.length : 0, 0, ["v", "diff"]);
  if (page || tab === "extra") hints.unshift(["Esc", "back"]);
  if (!page && target) hints.unshift(["Enter", "open"]);
  const canResume = survey.limits.some(({ tone }) => tone === "attention") && !hints.some(([key]) => key === "P");
  if (canResume) hints.push(["P", "resume"]);
  return [...hints, ["s", "send"], ["/", "search"], ["R", "report"], ["W", "worktrees"], ["q", "quit"], ["?", "keys"]];
}
