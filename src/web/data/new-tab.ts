// A link that is opened in a new tab starts without the token, which only its own tab keeps. A cookie would reach every
// port of this host, and storage on disk would outlast the server, so the first tab hands it over.
import { MINUTE, SECOND } from "../../base/time.ts";
import { token } from "./api.ts";
import { chosenProject } from "./scope.ts";
import { isRedeeming, signIn } from "./session.ts";

/** Long enough to choose from a context menu. */
const OFFER_LASTS = MINUTE;
/** After this the form shows, though an answer is still taken. */
const PATIENCE = SECOND / 2;

/** Only pages of this origin can hear it. */
const channel = new BroadcastChannel(`agentbridge ${location.pathname}`);
/** When each link was last opened elsewhere. A tab that nobody has opened from here gets nothing. */
const offers = new Map<string, number[]>();

export function shareWithNewTabs(): void {
  for (const type of ["click", "auxclick", "contextmenu"] as const) addEventListener(type, offer);
  const wanted = token.value || isRedeeming.value ? undefined : location.hash;
  channel.addEventListener("message", ({ data }) => {
    if (typeof data?.asks === "string") answer(data.asks);
    else if (wanted && data?.answers === wanted && !token.value) {
      chosenProject.set(`${data.project}`);
      signIn(`${data.token}`);
      isRedeeming.set(false);
    }
  });
  if (!wanted?.startsWith("#/")) return;
  isRedeeming.set(true);
  setTimeout(() => isRedeeming.set(false), PATIENCE);
  channel.postMessage({ asks: wanted });
}

function offer({ type, target, ctrlKey, metaKey, shiftKey }: MouseEvent): void {
  const hash = target instanceof Element ? target.closest("a")?.getAttribute("href") : undefined;
  const staysHere = type === "click" && !ctrlKey && !metaKey && !shiftKey;
  if (hash?.startsWith("#/") && !staysHere) offers.set(hash, [...standingOffers(hash), Date.now()]);
}

function standingOffers(hash: string): number[] {
  return offers.get(hash)?.filter((at) => Date.now() - at < OFFER_LASTS) ?? [];
}

function answer(hash: string): void {
  const [first, ...rest] = standingOffers(hash);
  if (first === undefined || !token.value) return;
  offers.set(hash, rest);
  channel.postMessage({ answers: hash, token: token.value, project: chosenProject.value });
}
