/** In milliseconds: long enough for the lines around to be drawn, and over before the reader scrolls on. */
const SETTLING = 400;

/** Lines that wrap take their room only once they come near the screen, which would push the element out of it. */
export function jumpTo(element: Element): void {
  const observer = new ResizeObserver(() => element.scrollIntoView());
  observer.observe(element.closest(".review") ?? element);
  element.scrollIntoView();
  setTimeout(() => observer.disconnect(), SETTLING);
}
