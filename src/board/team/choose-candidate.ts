import { didYouMean } from "../../base/input.ts";
import { count, oneLine, quoted } from "../../base/text.ts";
import type { Profile } from "../model/routing.ts";
import { toSkills } from "../model/routing.ts";

/** Best first. Within a tier, the load decides. */
const AVAILABILITIES = {
  idle: { tier: 0, words: "is idle" },
  recent: { tier: 0, words: "was active in the last 30 minutes" },
  busy: { tier: 0, words: "is busy" },
  launchable: { tier: 1, words: "can be launched" },
  away: { tier: 2, words: "is away" },
  rate_limited: { tier: 2, words: "has hit its rate limit" },
};

export interface Candidate extends Profile {
  name: string;
  availability: keyof typeof AVAILABILITIES;
  /** How many open tasks are its to do. */
  load: number;
  seenAt: number;
  /** Why it cannot have this task, whatever its skills. */
  excuse?: string;
}

export interface Routing {
  skill: string;
  /** Null if nobody matches. */
  to: string | null;
  reason: string;
  /** Those that match, best first. */
  candidates: Pick<Candidate, "name" | "availability" | "load">[];
}

const MAX_NAMED = 5;

export function chooseCandidate(wanted: string, team: Candidate[]): Routing {
  const [skill = ""] = toSkills([wanted]);
  const skilled = team.filter(({ skills }) => skills.includes(skill));
  const order = Object.keys(AVAILABILITIES);
  const isStrength = ({ strengths }: Candidate) => Number(strengths?.toLowerCase().includes(skill) ?? false);
  const ranked = skilled
    .filter(({ excuse }) => !excuse)
    .sort(
      (a, b) =>
        tierOf(a) - tierOf(b) ||
        a.load - b.load ||
        isStrength(b) - isStrength(a) ||
        order.indexOf(a.availability) - order.indexOf(b.availability) ||
        b.seenAt - a.seenAt ||
        (a.name < b.name ? -1 : 1),
    );
  const candidates = ranked.map(({ name, availability, load }) => ({ name, availability, load }));
  const [best, ...others] = ranked;
  if (!best) return { skill, to: null, reason: whyNobody(skill, skilled, team), candidates };

  const lead = tierOf(best) > 0 ? "Nobody with that skill is live here. " : "";
  const edge = others[0] && isStrength(best) > isStrength(others[0]) ? ", names it among its strengths," : "";
  const rivals = others.slice(0, MAX_NAMED).map((other) => `${other.name} ${standingOf(other)}`);
  const comparison = rivals.length > 0 ? `Passed over: ${rivals.join("; ")}.` : "Nobody else can take it.";
  const reason = `${best.name} has the skill ${quoted(skill)}${edge} and ${standingOf(best)}. ${lead}${comparison}`;
  return { skill, to: best.name, reason, candidates };
}

function tierOf({ availability }: Candidate): number {
  return AVAILABILITIES[availability].tier;
}

function standingOf({ availability, load }: Candidate): string {
  return `${AVAILABILITIES[availability].words}, with ${count(load, "open task")}`;
}

function whyNobody(skill: string, excused: Candidate[], team: Candidate[]): string {
  const names = excused.slice(0, MAX_NAMED).map(({ name, excuse }) => `${name} (${excuse})`);
  const fact = `Nobody${names.length > 0 ? ` but ${names.join(" and ")}` : ""} has the skill ${quoted(skill)}, so it is open to anyone.`;
  const known = team.flatMap(({ skills }) => skills);
  return names.length > 0 ? fact : oneLine(fact + didYouMean(skill, known));
}
