import { expect, test, vi } from "vitest";
import { afterAwake, Pauses } from "../../src/system/awake-clock.ts";
import { HOUR, MINUTE } from "../support/fixtures.js";

test("a deadline does not count a pause", async () => {
  vi.useFakeTimers();
  const uptime = vi.spyOn(process, "uptime").mockImplementation(() => Date.now() / 1000);
  try {
    const [timeIsUp, pauses] = [vi.fn(), new Pauses()];
    afterAwake(MINUTE, timeIsUp, pauses);
    vi.advanceTimersByTime(MINUTE / 2 + 300);
    await pauses.during(async () => vi.advanceTimersByTime(30 * MINUTE));
    vi.advanceTimersByTime(MINUTE / 2 - 1000);
    expect(timeIsUp).not.toHaveBeenCalled();
    vi.advanceTimersByTime(2000);
    expect(timeIsUp).toHaveBeenCalledOnce();
  } finally {
    uptime.mockRestore();
    vi.useRealTimers();
  }
});

test("a run's time limit counts only the time that its supervisor was awake", () => {
  let slept = 0;
  vi.useFakeTimers();
  const uptime = vi.spyOn(process, "uptime").mockImplementation(() => (Date.now() + slept) / 1000);
  try {
    const timeIsUp = vi.fn();
    afterAwake(30 * MINUTE, timeIsUp);
    vi.advanceTimersByTime(10 * MINUTE);
    slept = 60 * HOUR;
    vi.advanceTimersByTime(19 * MINUTE);
    expect(timeIsUp).not.toHaveBeenCalled();
    vi.advanceTimersByTime(2 * MINUTE);
    expect(timeIsUp).toHaveBeenCalledOnce();
  } finally {
    uptime.mockRestore();
    vi.useRealTimers();
  }
});
