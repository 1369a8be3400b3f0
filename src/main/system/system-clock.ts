import type { Clock } from './clock';

const TICK_MS = 5_000;
/** A gap this much longer than a tick was a sleep, and a wall clock that is this far off has jumped. */
const TOLERANCE_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Some systems' monotonic clocks run on through sleep and some do not, so a slow tick tells waking time. */
export function createSystemClock(onWake: () => void): Clock & { stop(): void } {
  let last = { wall: Date.now(), monotonic: performance.now(), awake: 0 };
  const awakeMs = (): number =>
    last.awake + Math.min(performance.now() - last.monotonic, TICK_MS + TOLERANCE_MS);
  const ticker = setInterval(() => {
    const jumped = Math.abs(Date.now() - last.wall - TICK_MS) > TOLERANCE_MS;
    last = { wall: Date.now(), awake: awakeMs(), monotonic: performance.now() };
    if (jumped) onWake();
  }, TICK_MS).unref();

  return {
    now: () => Date.now(),
    awakeMs,
    after(delayMs, run) {
      const timer = setTimeout(run, Math.min(Math.max(0, delayMs), LONGEST_TIMER_MS));
      return () => clearTimeout(timer);
    },
    stop: () => clearInterval(ticker),
  };
}
