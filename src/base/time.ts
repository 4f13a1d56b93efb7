export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The first call loads the time zone, which a command that only reads should spare itself. */
export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}

/** Zero if there is none, or the data folder has made nonsense of it. */
export function timeOf(iso: string | undefined): number {
  return Date.parse(iso ?? "") || 0;
}

/** Whether a time that was noted as the present is still to come, so that the clock must have gone back since. */
export function isAhead(time: number, now: number): boolean {
  return time > now + MINUTE;
}

/** For a time that a pause counts from. How long ago it was cannot be told once it lies ahead, so the pause is over. */
export function unlessAhead(time: number, now: number): number {
  return isAhead(time, now) ? 0 : time;
}

/** A length of time in its largest whole unit, such as `3h`. */
export function duration(ms: number): string {
  if (ms >= DAY) return `${Math.floor(ms / DAY)}d`;
  if (ms >= HOUR) return `${Math.floor(ms / HOUR)}h`;
  if (ms >= MINUTE) return `${Math.floor(ms / MINUTE)}m`;
  return `${Math.max(0, Math.floor(ms / SECOND))}s`;
}

/** With the next unit too, such as `1h 59m`, for a time that somebody is going to wait. */
export function waitingTime(ms: number): string {
  const [unit, next] = ms >= DAY ? [DAY, HOUR] : [HOUR, MINUTE];
  return ms >= unit && ms % unit >= next ? `${duration(ms)} ${duration(ms % unit)}` : duration(ms);
}

/** Such as `in 1h 59m`. */
export function within(time: string): string {
  return `in ${waitingTime(Date.parse(time) - Date.now())}`;
}

/** Such as `at 02:15 (in 1h 59m)`, by this machine's clock. */
export function clockTime(time: number, now: number): string {
  const date = new Date(time);
  const day = time - now >= DAY ? `on ${date.toDateString().slice(0, 10)} ` : "";
  return `${day}at ${date.toTimeString().slice(0, 5)} (in ${waitingTime(time - now)})`;
}

/** How often a supervisor shows that a run is alive, and how long it may fail to. */
export const HEARTBEAT = 5 * SECOND;
export const LOST_AFTER = 4 * HEARTBEAT;
/** The same as other machines see it. One that is cut off for a while goes on working. */
export const HEARTBEAT_ELSEWHERE = 5 * MINUTE;
export const LOST_ELSEWHERE_AFTER = 30 * MINUTE;

/** The longest pause before a launch is tried again. */
export const MAX_BACKOFF = 10 * MINUTE;

/** The longest that any run, or wait for one, may be given. */
export const WEEK_SECONDS = 604_800;
