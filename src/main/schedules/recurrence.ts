import { Cron, CronDate } from 'croner';
import { Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';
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
  const refuse = (cause: string): Refusal =>
    new Refusal('invalid', `"${clip(pattern, 100)}" is not a cron pattern. ${cause}, as in "0 2 * * 1-5".`);
  // With a colon, Croner would take it for the date of a single run.
  if (pattern.includes(':') || (!pattern.startsWith('@') && pattern.split(/\s+/).length !== 5))
    throw refuse('Give five fields: minute, hour, day of the month, month and day of the week');
  try {
    return new Cron(pattern, options).nextRuns(count, new Date(time)).map((run) => run.getTime());
  } catch {
    // Croner's own advice speaks of seconds and years, which are not taken here.
    throw refuse(
      'The fields take minute 0-59, hour 0-23, day 1-31, month 1-12 and weekday 0-7, each as a number, *, a list, a range or */step',
    );
  }
}

function patternOf(when: Exclude<Recurrence, { kind: 'once' }>): string {
  if (when.kind === 'cron') return when.pattern.trim();
  const [hour, minute] = when.time.split(':').map(Number);
  return `${minute} ${hour} * * ${when.kind === 'weekly' ? when.days.join(',') : '*'}`;
}
