import type { Command } from 'commander';
import { Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';
import type { Recurrence } from '../../shared/schedule';
import { named, type Parser } from './values';

export type TimingFlags = Partial<Record<Recurrence['kind'] | 'timeZone', string>>;

export const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

const PARSERS: Record<Recurrence['kind'], Parser<Recurrence>> = {
  once: parseOnce,
  daily: (typed) => ({ kind: 'daily', time: parseTimeOfDay(typed) }),
  weekly: parseWeekly,
  cron: (pattern) => ({ kind: 'cron', pattern }),
};

export function addTimingFlags(command: Command): Command {
  return command
    .optionsGroup('When:')
    .option('--once <date and time>', 'such as "2030-01-31 22:00"')
    .option('--daily <time>', 'such as 02:00 or 9pm')
    .option('--weekly <days and time>', 'such as "mon,thu 02:00" or "mon-fri 9am"')
    .option('--cron <pattern>', 'five fields, such as "0 2 * * 1-5"')
    .option('--time-zone <name>', "such as Europe/Berlin (default: this machine's)");
}

export function timingOf(flags: TimingFlags): { when: Recurrence; timeZone: string | undefined } {
  const [kind, ...others] = (Object.keys(PARSERS) as Recurrence['kind'][]).filter(
    (each) => flags[each] !== undefined,
  );
  if (!kind || others.length > 0)
    throw new Refusal('invalid', 'Say when with exactly one of --once, --daily, --weekly and --cron.');
  return { when: named(`--${kind}`, PARSERS[kind], flags[kind] ?? ''), timeZone: flags.timeZone };
}

function unreadable(typed: string, what: string, example: string): Refusal {
  return new Refusal('invalid', `"${clip(typed, 40)}" is not ${what}. Write it like ${example}.`);
}

function parseTimeOfDay(typed: string): string {
  const [, hours, minutes, half] =
    /^(\d{1,2})(?:[:.]([0-5]\d))?\s*(?:([ap])\.?m\.?)?$/.exec(typed.trim().toLowerCase()) ?? [];
  const hour = Number(hours);
  // A bare "9" could be morning or evening.
  const valid = half ? hour >= 1 && hour <= 12 : minutes !== undefined && hour <= 23;
  if (!valid) throw unreadable(typed, 'a time of day', '02:00, 21:30 or 9pm');
  const ofDay = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  return `${String(ofDay).padStart(2, '0')}:${minutes ?? '00'}`;
}

function parseOnce(typed: string): Recurrence {
  const [, date = '', time = ''] = /^(\d{4}-\d\d-\d\d)(?:T|,?\s+(?:at\s+)?)(.+)$/i.exec(typed.trim()) ?? [];
  if (date === '' || !new Date(date).toJSON()?.startsWith(date))
    throw unreadable(typed, 'a date and a time', '"2030-01-31 22:00", year first');
  return { kind: 'once', at: `${date}T${parseTimeOfDay(time.replace(/^(\d\d:\d\d):00$/, '$1'))}` };
}

function parseWeekly(typed: string): Recurrence {
  const [, names = '', time = ''] = /^(\D+)(\d.*)$/.exec(typed.trim().toLowerCase()) ?? [];
  const spans = names
    .replace('weekdays', 'mon-fri')
    .replace(/weekends?/, 'sat-sun')
    .replace(/\s*[-–]\s*/g, '-');
  const days = spans
    .split(/[\s,@]+/)
    .filter((word) => !['', 'at', 'and'].includes(word))
    .flatMap(daysOf);
  if (days.length === 0) throw unreadable(typed, 'days and a time', '"mon,thu 02:00"');
  return { kind: 'weekly', days: [...new Set(days)].sort((a, b) => a - b), time: parseTimeOfDay(time) };
}

function daysOf(span: string): number[] {
  const [first = -1, last = first, ...more] = span
    .split('-')
    .map((name) => DAYS.findIndex((day) => name.length >= 2 && `${day.toLowerCase()}s`.startsWith(name)));
  if (first < 0 || last < 0 || more.length > 0)
    throw unreadable(span, 'a day of the week', 'mon, friday or mon-fri');
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, step) => (first + step) % 7);
}
