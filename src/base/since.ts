import { badInput } from "./input.ts";
import { quoted } from "./text.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./time.ts";

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

export function parseSince(input: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*([smhdw])$/i.exec(input.trim()) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNITS[unit.toLowerCase()] ?? 0);
  // Only ISO dates: `Date.parse` would guess at 01/02/2026. A date alone starts at local midnight, as a time is local.
  const iso = /^\d{4}-\d\d-\d\d([T ]\d\d:.*)?$/.exec(input.trim());
  const time = iso ? Date.parse(iso[1] ? iso[0] : `${iso[0]}T00:00`) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw badInput(
    `${quoted(input, 60)} is not a time.`,
    "Give an age such as 30m, 2h or 7d, or a date such as 2026-03-01T14:00.",
  );
}
