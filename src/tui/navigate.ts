import type { View } from "./view.ts";

/** Handles a key that only changes the person's place. Returns whether it was one. */
export function navigate(view: View, key: string): boolean {
  const { tabs } = view;
  const review = view.isHelping ? undefined : view.review;
  const { height } = review ?? view.extent;
  const distance = {
    up: -1,
    k: -1,
    down: 1,
    j: 1,
    pageup: -height,
    pagedown: height,
    " ": height,
    home: Number.NEGATIVE_INFINITY,
    end: Number.POSITIVE_INFINITY,
  }[key];
  const turn = { tab: 1, right: 1, backtab: -1, left: -1 }[key];
  const tab = turn ? tabs.at((tabs.indexOf(view.tab) + turn) % tabs.length) : tabs[Number(key) - 1];

  if (review?.press(key, distance)) return true;
  if (distance && (view.page || view.isHelping)) scroll(view, distance);
  else if (distance) view.list.move(distance);
  else if (tab) view.goTo(tab);
  else if (key === "?") toggleHelp(view);
  else if (key === "escape") goBack(view);
  else return false;
  return true;
}

function scroll(view: View, distance: number): void {
  const last = view.extent.maxScroll();
  const wanted = Math.max(0, Math.min(view.scroll, last) + distance);
  view.scroll = wanted >= last && distance > 0 ? Number.POSITIVE_INFINITY : wanted;
}

function toggleHelp(view: View): void {
  view.isHelping = !view.isHelping;
  view.scroll = 0;
  if (!view.isHelping && view.page) view.open(view.page);
}

function goBack(view: View): void {
  if (view.isHelping) toggleHelp(view);
  else if (view.review) view.review = undefined;
  else if (view.page) view.page = undefined;
  else if (view.tab === "activity") view.list.reset();
  else if (view.tab === "extra" && view.extra) {
    view.goTo(view.extra.from);
    view.extra = undefined;
  }
}
