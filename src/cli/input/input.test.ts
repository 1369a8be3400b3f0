import { describe, expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../shared/settings';
import { answerOf } from './answer';
import { serverOf } from './place';
import { timingOf } from './recurrence';
import { formatSetting, SETTING_NAMES, settingNamed, SETTINGS } from './settings';
import { termsOf } from './terms';

describe('when a schedule runs', () => {
  test.for([
    [{ daily: '2:00' }, { kind: 'daily', time: '02:00' }],
    [{ daily: '9:30 PM' }, { kind: 'daily', time: '21:30' }],
    [{ daily: '12am' }, { kind: 'daily', time: '00:00' }],
    [{ daily: '12 p.m.' }, { kind: 'daily', time: '12:00' }],
    [{ weekly: 'Mon, Thursday at 9am' }, { kind: 'weekly', days: [1, 4], time: '09:00' }],
    [{ weekly: 'weekdays 02:00' }, { kind: 'weekly', days: [1, 2, 3, 4, 5], time: '02:00' }],
    [{ weekly: 'fri - mon 23:15' }, { kind: 'weekly', days: [0, 1, 5, 6], time: '23:15' }],
    [{ once: '2030-01-31 10pm' }, { kind: 'once', at: '2030-01-31T22:00' }],
    [{ once: '2030-01-31T22:00:00' }, { kind: 'once', at: '2030-01-31T22:00' }],
  ])('%j', ([flags, when]) => expect(timingOf(flags).when).toEqual(when));

  test.for([
    { daily: '9' },
    { daily: '24:00' },
    { daily: '13pm' },
    { weekly: 't 02:00' },
    { weekly: '02:00' },
    { once: '01/02/2030 10:00' },
    { once: '2030-02-30 10:00' },
    { once: '2030-01-31T22:00Z' },
  ])('%j is refused with an example', (flags) =>
    expect(() => timingOf(flags)).toThrow(/^--\w+: .*Write it like/),
  );

  test('it takes exactly one timing', () => {
    expect(() => timingOf({})).toThrow('exactly one');
    expect(() => timingOf({ daily: '2am', cron: '* * * * *' })).toThrow('exactly one');
  });
});

describe('terms', () => {
  const present = [{ command: 'make test', timeoutMs: 5_000 }];

  test('a flag that is absent changes nothing, and "none" lifts a budget', () => {
    expect(termsOf({ checks: true }, present)).toEqual({});
    expect(termsOf({ tokens: 'none', cost: '$5', time: '1h 30m' })).toEqual({
      limits: { tokens: null, cost: 5, timeMs: 5_400_000 },
    });
  });

  test('a check that stays keeps its time-out', () => {
    expect(termsOf({ check: ['make test', 'lint'] }, present).checks).toEqual([
      ...present,
      { command: 'lint', timeoutMs: 600_000 },
    ]);
    expect(termsOf({ checkTimeout: '1m' }, present).checks).toEqual([
      { command: 'make test', timeoutMs: 60_000 },
    ]);
    expect(termsOf({ checks: false }, present).checks).toEqual([]);
  });

  test('a refusal names the flag', () =>
    expect(() => termsOf({ time: '90' })).toThrow('--time: "90" has no unit'));
});

describe('settings', () => {
  test.for(SETTING_NAMES)('%s reads back as it is printed', (name) =>
    expect(SETTINGS[name].parse(formatSetting(name, DEFAULT_SETTINGS[name]))).toEqual(DEFAULT_SETTINGS[name]),
  );

  test('names and values as people type them', () => {
    expect(settingNamed('max-rounds')).toBe('maxRounds');
    expect(['0', '1,500', '2s'].map(SETTINGS.quietMs.parse)).toEqual([0, 1500, 2000]);
    expect(['Yes', 'off'].map(SETTINGS.keepAwake.parse)).toEqual([true, false]);
    expect(['OFF', 'auto'].map(SETTINGS.auditor.parse)).toEqual(['off', null]);
  });
});

test('a server address needs no scheme, and takes its password from the environment', () => {
  expect(serverOf({ server: 'localhost:4096/' }, { OPENCODE_SERVER_PASSWORD: 'pw' })).toEqual({
    url: 'http://localhost:4096',
    username: 'opencode',
    password: 'pw',
  });
  expect(() => serverOf({ server: 'ftp://localhost' }, {})).toThrow(/^--server: /);
});

test('commas separate choices only where each is an option', () => {
  const options = ['Red', 'Blue'].map((label) => ({ label, description: '' }));
  const question = { text: 'Which?', options, multiple: true };
  const request = { kind: 'question' as const, id: 'q', sessionId: 's', questions: [question, question] };
  expect(answerOf(request, ['red, blue', 'red, I think'], {})).toEqual({
    kind: 'reply',
    answers: [['Red', 'Blue'], ['red, I think']],
  });
});
