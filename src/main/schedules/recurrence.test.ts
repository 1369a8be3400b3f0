import { describe, expect, test } from 'vitest';
import { resolveTimeZone, runsAfter } from './recurrence';

const runs = (when, timeZone, from, count) =>
  runsAfter({ when, timeZone }, Date.parse(from), count).map((at) => new Date(at).toISOString().slice(0, 16));

describe('daylight saving', () => {
  test.each([
    ['America/New_York', '02:30', '2027-03-13', ['2027-03-13T07:30', '2027-03-14T07:00', '2027-03-15T06:30']],
    ['Europe/Berlin', '02:30', '2027-03-27', ['2027-03-27T01:30', '2027-03-28T01:00', '2027-03-29T00:30']],
    ['America/Santiago', '00:00', '2026-09-05', ['2026-09-05T04:00', '2026-09-06T04:00', '2026-09-07T03:00']],
    [
      'Australia/Lord_Howe',
      '02:15',
      '2026-10-02',
      ['2026-10-02T15:45', '2026-10-03T15:30', '2026-10-04T15:15'],
    ],
  ])('in %s, a skipped %s runs when the clocks change', (zone, time, from, expected) => {
    expect(runs({ kind: 'daily', time }, zone, from, 3)).toEqual(expected);
  });

  test.each([
    ['America/New_York', '01:30', '2026-10-31', ['2026-10-31T05:30', '2026-11-01T05:30', '2026-11-02T06:30']],
    ['Europe/Berlin', '02:30', '2026-10-24', ['2026-10-24T00:30', '2026-10-25T00:30', '2026-10-26T01:30']],
    [
      'Australia/Lord_Howe',
      '01:45',
      '2027-04-02',
      ['2027-04-02T14:45', '2027-04-03T14:45', '2027-04-04T15:15'],
    ],
  ])('in %s, a repeated %s runs the first time only', (zone, time, from, expected) => {
    expect(runs({ kind: 'daily', time }, zone, from, 3)).toEqual(expected);
  });

  test('a look during the repeated hour does not find the run again', () => {
    expect(runs({ kind: 'daily', time: '01:30' }, 'America/New_York', '2026-11-01T06:10Z', 1)).toEqual([
      '2026-11-02T06:30',
    ]);
  });

  test.each(['America/New_York', 'Europe/London', 'America/Santiago', 'Australia/Lord_Howe', 'Asia/Kolkata'])(
    'in %s, every day of a year has exactly one run, whatever the hour',
    (timeZone) => {
      const day = new Intl.DateTimeFormat('en-CA', { timeZone });
      for (const time of ['00:00', '01:30', '02:15', '23:30']) {
        const year = runsAfter({ when: { kind: 'daily', time }, timeZone }, Date.parse('2027-01-01'), 365);
        const days = year.map((at) => Date.parse(day.format(at)) / 86_400_000);
        expect(days).toEqual(days.map((_, index) => days[0] + index));
        expect(days).toHaveLength(365);
      }
    },
  );

  test('a cron pattern with several fixed hours neither skips nor doubles one', () => {
    const when = { kind: 'cron', pattern: '30 1,2 * * *' };
    expect(runs(when, 'America/New_York', '2026-11-01', 2)).toEqual(['2026-11-01T05:30', '2026-11-01T07:30']);
    expect(runs(when, 'America/New_York', '2027-03-14', 2)).toEqual(['2027-03-14T06:30', '2027-03-14T07:00']);
  });

  test('an hourly pattern keeps its pace through the change', () => {
    expect(runs({ kind: 'cron', pattern: '0 * * * *' }, 'America/New_York', '2026-11-01T04:30Z', 3)).toEqual([
      '2026-11-01T05:00',
      '2026-11-01T06:00',
      '2026-11-01T07:00',
    ]);
  });

  test.each(['2027-03-14T02:30', '2026-11-01T01:30'])('a single run at %s happens once', (at) => {
    const [run, ...others] = runs({ kind: 'once', at }, 'America/New_York', '2026-01-01', 5);
    expect(run.slice(0, 10)).toBe(at.slice(0, 10));
    expect(others).toEqual([]);
    expect(runs({ kind: 'once', at }, 'America/New_York', `${run}Z`, 5)).toEqual([]);
  });
});

test("a weekly schedule goes by the zone's days, not by those of UTC", () => {
  expect(runs({ kind: 'weekly', days: [1, 0], time: '07:00' }, 'Asia/Tokyo', '2027-01-01', 3)).toEqual([
    '2027-01-02T22:00',
    '2027-01-03T22:00',
    '2027-01-09T22:00',
  ]);
});

test.each(['', 'nightly', '61 * * * *', '* * * * * *', '2027-01-05T10:00:00'])(
  'the pattern "%s" is refused',
  (pattern) => {
    expect(() => runs({ kind: 'cron', pattern }, 'UTC', '2027-01-01', 1)).toThrow(/not a cron pattern/);
  },
);

test('the advice on a cron pattern fits its fault, and never asks for six fields', () => {
  const read = (pattern: string) => () => runs({ kind: 'cron', pattern }, 'UTC', '2027-01-01', 1);
  expect(read('0 2 * *')).toThrow(/Give five fields: minute, hour, .* as in "0 2 \* \* 1-5"\.$/);
  expect(read('0 25 * * *')).toThrow(/pattern\. The fields take minute 0-59, hour 0-23/);
  expect(read('@daily')()).toEqual(['2027-01-02T00:00']);
});

test('a time zone is taken in any case, and an unknown one is refused', () => {
  expect(resolveTimeZone(' europe/berlin ')).toBe('Europe/Berlin');
  expect(() => resolveTimeZone('Mars/Olympus')).toThrow(/not a time zone/);
});
