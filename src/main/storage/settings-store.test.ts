import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FakeClock } from '../../../test/fake/clock';
import { fakeDisk } from '../../../test/fake/disk';
import { DataFolder } from './data-folder';
import { SettingsStore } from './settings-store';

const PATH = join('/data', 'settings.json');
const fileWith = (lines: string) =>
  `{\n  "formatVersion": 1,\n  "installation": "here",\n  "settings": {\n    ${lines}\n  }\n}\n`;

function open(text: string, path = PATH) {
  const files = new Map([[path, text]]);
  const faults = { shortWrite: false };
  const clock = new FakeClock();
  const folder = new DataFolder(
    '/data',
    fakeDisk(files, (text) => (faults.shortWrite ? text.slice(0, 9) : text)),
    clock,
  );
  return { files, faults, clock, folder, settings: new SettingsStore(folder, () => 'new') };
}

test.each([
  fileWith('"costBudget": 5,'),
  fileWith('/* dollars */ "costBudget": 5 // a night'),
  `\uFEFF${fileWith('"costBudget": 5').replaceAll('\n', '\r\n')}`,
  '{"settings": {"costBudget": 5,},}',
])('reads %j, and keeps it through an update', (text) => {
  const { settings, folder, files } = open(text);
  expect([settings.get().costBudget, folder.problems]).toEqual([5, []]);
  settings.update({ theme: 'dark' });
  const again = open(files.get(PATH)!).settings;
  expect([again.installation, again.get()]).toMatchObject([
    settings.installation,
    { costBudget: 5, theme: 'dark' },
  ]);
});

test.each([
  [fileWith('"costBudget": 5\n"maxRounds": 3'), 'line 6: This is not valid JSON'],
  [fileWith('"costBudget": 5,50'), 'line 5: This is not valid JSON'],
  [fileWith('"costBudget": "$5"'), 'line 5: costBudget cannot be "$5"'],
  [fileWith('"theme": "dark",\n"maxRounds": -1'), 'line 6: maxRounds cannot be -1'],
  [fileWith('"costBudget": 5,\n"costBudget": null'), 'line 6: "costBudget" is set twice'],
  ['', 'line 1'],
  ['[]', 'line 1'],
])('refuses to start on %j', (text, message) => {
  expect(() => open(text)).toThrow(message);
});

test('reports unknown and misplaced keys, and keeps them and the comments', () => {
  const { settings, folder, files } = open('{\n"costBudget": 5,\n"settings": {\n"costbudget": 5 // mine\n}}');
  settings.update({ maxRounds: 3 });
  expect(folder.problems).toEqual([
    expect.stringContaining('"costBudget" belongs inside "settings"'),
    expect.stringContaining('"costbudget" is not a setting'),
  ]);
  expect(files.get(PATH)).toContain('"costbudget": 5 // mine');
});

test('an edit made while it runs takes effect, and outlives the next update', async () => {
  const { settings, files, clock } = open(fileWith(''));
  const budgets: unknown[] = [];
  settings.changed.on(({ costBudget }) => budgets.push(costBudget));
  settings.watch(clock);
  files.set(PATH, fileWith('"costBudget": 5'));
  await clock.run(10_000);
  expect(budgets).toEqual([5]);
  files.set(PATH, fileWith('"costBudget": 7'));
  expect(settings.update({ maxRounds: 3 })).toMatchObject({ costBudget: 7, maxRounds: 3 });
});

test('a broken edit keeps the earlier settings, is not overwritten, and is reported until it is fixed', () => {
  const { settings, files, folder } = open(fileWith('"costBudget": 5'));
  const broken = fileWith('"costBudget": seven');
  files.set(PATH, broken);
  expect(() => settings.update({ maxRounds: 3 })).toThrow('line 5');
  expect([settings.get().costBudget, files.get(PATH), folder.problems]).toEqual([
    5,
    broken,
    [expect.stringContaining('line 5')],
  ]);
  files.set(PATH, fileWith('"costBudget": 7'));
  expect([settings.get().costBudget, folder.problems]).toEqual([7, []]);
});

test('a short write changes nothing', () => {
  const { settings, faults } = open(fileWith('"costBudget": 5'));
  faults.shortWrite = true;
  expect(() => settings.update({ costBudget: 9 })).toThrow('Could not store');
  expect(settings.get().costBudget).toBe(5);
});

test('finds the file that 0.1.0 had moved aside when it was killed', () => {
  const { settings } = open(fileWith('"costBudget": 5'), join('/data', 'settings.last.json'));
  expect([settings.installation, settings.get().costBudget]).toEqual(['here', 5]);
});
