import { Cron, CronDate } from 'croner';
import { messageOf, Refusal } from '../../shared/errors';
import type { Recurrence } from '../../shared/schedule';

export interface Timing {
  when: Recurrence;
  timeZone: string;
}

/** The zone's proper name; by default the system's. */
export function resolveTimeZone(name: string | undefined): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone: name?.trim() || undefined }).resolvedOptions().timeZone;
  } catch {
    throw new Refusal('invalid', `"${name}" is not a time zone. Give a name such as Europe/Berlin.`);
  }
}

/**
 * Up to `count` runs that come strictly after `time`. A time of day that daylight saving skips runs when the
 * clocks change, and one that it repeats runs the first time only.
 */
export function runsAfter({ when, timeZone }: Timing, time: number, count: number): number[] {
  if (when.kind === 'once') {
    const at = new CronDate(`${when.at}:00`, timeZone).getTime();
    return at > time ? [at] : [];
  }
  const pattern = patternOf(when);
  const options = { timezone: timeZone, mode: '5-part', fixedTimeRule: 'no-wildcard' } as const;
  try {
    // Croner would take it for the date of a single run.
    if (pattern.includes(':')) throw new Error('It cannot hold a colon.');
    return new Cron(pattern, options).nextRuns(count, new Date(time)).map((run) => run.getTime());
  } catch (error) {
    throw new Refusal(
      'invalid',
      `"${pattern}" is not a cron pattern. Give five fields, such as "0 2 * * 1-5". ${messageOf(error)}`,
    );
  }
}

function patternOf(when: Exclude<Recurrence, { kind: 'once' }>): string {
  if (when.kind === 'cron') return when.pattern.trim();
  const [hour, minute] = when.time.split(':').map(Number);
  return `${minute} ${hour} * * ${when.kind === 'weekly' ? when.days.join(',') : '*'}`;
}
