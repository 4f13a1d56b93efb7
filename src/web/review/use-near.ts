import { useLayoutEffect, useState } from "preact/hooks";

const NEAR = "600px 0px";
/** The second margin is for a wide window, in which the page scrolls within its frame. */
const MARGINS = { rootMargin: NEAR, scrollMargin: NEAR };
/** The more is drawn, the longer the browser pauses to collect garbage. */
const MAX_KEPT = 20;

const setters = new WeakMap<Element, (isNear: boolean) => void>();
/** Those that have been near and no longer are, the longest gone first. */
const kept = new Set<Element>();
const near = new WeakSet<Element>();

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) {
      near.add(target);
      kept.delete(target);
      setters.get(target)?.(true);
    } else if (near.delete(target)) kept.add(target);
  }
  for (const element of [...kept].slice(0, -MAX_KEPT)) {
    if (element.contains(document.activeElement) || getSelection()?.containsNode(element, true)) continue;
    kept.delete(element);
    setters.get(element)?.(false);
  }
}, MARGINS);

/** Whether an element is near the screen, or has lately been. */
export function useNear(element: { current: Element | null }): boolean {
  const [isNear, setNear] = useState(false);
  useLayoutEffect(() => {
    const own = element.current;
    if (!own) return;
    setters.set(own, setNear);
    observer.observe(own);
    return () => {
      observer.unobserve(own);
      kept.delete(own);
    };
  }, [element]);
  return isNear;
}
