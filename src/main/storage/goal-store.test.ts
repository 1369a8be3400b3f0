import {
  appendFileSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { FakeClock } from '../../../test/fake/clock';
import { newGoal, runningGoal } from '../../../test/fake/goal';
import { clear, reopen } from '../goals/commands';
import { dayOf } from '../goals/record/day';
import { count } from '../goals/record/ledger';
import { changed, update } from '../goals/record/record';
import { complete, withAftermath } from '../goals/record/transitions';
import { openConfStore } from './conf-store';
import { DataFolder } from './data-folder';
import { createDisk, type Disk } from './disk';
import { GoalStore } from './goal-store';
import { SettingsStore } from './settings-store';

const clock = new FakeClock();
const realDisk = createDisk(openConfStore);
let root: string;
const file = (name: string) => join(root, 'goals/goal1', name);

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'goalkeeper-store-'));
  return () => rmSync(root, { recursive: true });
});

const withNote = (goal, note) => changed(update(goal, { progress: { note } }), { type: 'resumed' });

function finishedGoal(ledger = {}) {
  const evidence = { checks: 'none', inspected: false, byPerson: true } as const;
  return changed(
    withAftermath(complete(update(newGoal(), { ledger }), evidence, clock.now()).goal, { kind: 'idle' }),
  );
}

function open(disk: Disk = realDisk) {
  const folder = new DataFolder(root, disk, clock);
  return { folder, goals: new GoalStore(folder, clock) };
}

function storeTwice() {
  const { goals } = open();
  for (const note of ['older', 'newer']) goals.commit(withNote(newGoal(), note));
}

test('a goal opens as it was stored, in a file that only the user can read', () => {
  const stored = open().goals.commit(changed(newGoal({ objective: 'Ünïcode 日本語\r\n\u0000' })));
  expect(open().goals.record('goal1')).toEqual(stored);
  if (process.platform !== 'win32') expect(statSync(file('goal.json')).mode & 0o077).toBe(0);
});

const FAULTS: Record<string, Disk['writeStore']> = {
  'a short write': (path, value) => {
    const text = realDisk.writeStore(path, value);
    truncateSync(path, 100);
    return text;
  },
  'a full disk': () => {
    throw new Error('ENOSPC: no space left on device');
  },
};

test.each(Object.keys(FAULTS))('%s is refused, and the stored goal stands', (fault) => {
  storeTwice();
  const { goals } = open({ ...realDisk, writeStore: FAULTS[fault]! });
  expect(() => goals.commit(withNote(goals.record('goal1'), 'lost'))).toThrow(/Could not store.*disk space/);
  expect(goals.get('goal1').note).toBe('newer');
  const reopened = open();
  expect([reopened.goals.get('goal1').note, reopened.folder.problems]).toEqual(['newer', []]);
});

test('a change that is written soon shows at once, and reaches the disk with its timeline, in order', async () => {
  storeTwice();
  const { goals } = open();
  const noted = (note) => ({ ...withNote(goals.record('goal1'), note), events: [{ type: 'restarted' }] });
  const before = goals.timeline('goal1').length;
  const stored = () => [open().goals.get('goal1').note, open().goals.timeline('goal1').length - before];

  goals.commitSoon(noted('first'));
  goals.commitSoon(noted('second'));
  expect([goals.get('goal1').note, stored()]).toEqual(['second', ['newer', 0]]);
  goals.commit(noted('third'));
  expect(stored()).toEqual(['third', 3]);
  goals.commitSoon(noted('fourth'));
  await clock.run(1_001);
  expect(stored()).toEqual(['fourth', 4]);
});

test.each([
  ['fails', FAULTS['a full disk']],
  ['comes up short', (path, text) => realDisk.append(path, text.slice(0, 9))],
])('a reopened goal runs after a restart, even if the write to the index %s', (_, append) => {
  open().goals.commit(finishedGoal());
  const { goals } = open({ ...realDisk, append });
  goals.command({ id: 'goal1' }, (goal, moment) => reopen(goal, 'feedback-1', 'Also this.', moment));
  expect(open().goals.unfinished()).toMatchObject([{ id: 'goal1', status: 'active' }]);
});

test('a kill between setting the good file aside and writing the new one loses nothing', () => {
  storeTwice();
  realDisk.move(file('goal.json'), file('goal.last.json'));
  expect(open().goals.get('goal1').note).toBe('newer');
});

test.each(['', '{"id": "go', '\0\0\0', '[]', '{"formatVersion":1,"id":"goal1"}'])(
  'a file that holds %j is moved aside and reported',
  (text) => {
    storeTwice();
    writeFileSync(file('goal.json'), text);
    const { goals, folder } = open();
    expect(goals.get('goal1').note).toBe('older');
    const aside = readdirSync(file('')).find((name) => name.includes('damaged'))!;
    expect(readFileSync(file(aside), 'utf8')).toBe(text);
    expect(folder.problems).toEqual([expect.stringContaining(aside)]);
  },
);

test('a goal that lacks a field does not vanish: it waits for the person, and names the field', () => {
  storeTwice();
  const {
    brief: { limits: _lost, ...brief },
    ...stored
  } = JSON.parse(readFileSync(file('goal.json'), 'utf8'));
  for (const name of ['goal.json', 'goal.last.json'])
    writeFileSync(file(name), JSON.stringify({ ...stored, brief }));
  expect(open().goals.get('goal1')).toMatchObject({
    status: 'paused',
    note: expect.stringContaining('brief.limits'),
  });
});

test('a change that the disk refuses can hold in memory, and is stored with its timeline once the disk is back', () => {
  storeTwice();
  let isFull = true;
  const writeStore = (path, value) =>
    isFull ? FAULTS['a full disk'](path, value) : realDisk.writeStore(path, value);
  const { goals, folder } = open({ ...realDisk, writeStore });
  goals.commitOrHold(withNote(goals.record('goal1'), 'held'));
  expect(goals.get('goal1')).toMatchObject({ note: 'held', activity: { kind: 'waiting', cause: 'disk' } });
  isFull = false;
  goals.saveHeld('goal1');
  expect([open().goals.get('goal1').note, goals.timeline('goal1').length, folder.problems]).toEqual([
    'held',
    3,
    [],
  ]);
});

test('data from a newer format version is refused untouched', () => {
  storeTwice();
  const newer = JSON.stringify({ formatVersion: 99, shape: 'unknown' });
  for (const path of [file('goal.json'), join(root, 'settings.json')]) writeFileSync(path, newer);
  const { goals, folder } = open();
  expect([goals.summaries(), folder.problems]).toEqual([[], [expect.stringContaining('newer Goalkeeper')]]);
  expect(() => new SettingsStore(folder, () => 'id')).toThrow(/newer Goalkeeper/);
  for (const path of [file('goal.json'), join(root, 'settings.json')])
    expect(readFileSync(path, 'utf8')).toBe(newer);
});

test('a torn last line costs the timeline that line alone', () => {
  storeTwice();
  appendFileSync(file('timeline.jsonl'), '\n{"at":1,"ty');
  const { goals } = open();
  goals.commit(changed(goals.record('goal1'), { type: 'restarted' }));
  expect(goals.timeline('goal1').map(({ type }) => type)).toEqual(['resumed', 'resumed', 'restarted']);
});

test('finished goals are listed from the index, which is rebuilt when it is lost', () => {
  open().goals.commit(finishedGoal());
  rmSync(join(root, 'finished-index.jsonl'));
  expect(open().goals.summaries()).toHaveLength(1);
  const read: string[] = [];
  const { goals } = open({ ...realDisk, read: (path) => (read.push(path), realDisk.read(path)) });
  expect(goals.summaries()).toMatchObject([{ id: 'goal1', status: 'complete' }]);
  expect(read).not.toContain(file('goal.json'));
  expect(goals.get('goal1').objective).toBe('Fix the parser.');
});

test('a torn line of the index loses no goal, and none of its cost', () => {
  const today = { day: dayOf(clock.now()), cost: 2 };
  open().goals.commit(finishedGoal({ today }));
  truncateSync(join(root, 'finished-index.jsonl'), 60);
  expect(open().goals.costToday()).toBe(2);
  expect(open().goals.summaries()).toMatchObject([{ id: 'goal1', status: 'complete' }]);
});

test('a finished goal that is cleared stays cleared, also before its folder is removed', () => {
  const { goals } = open();
  const finished = goals.commit(finishedGoal());
  goals.commit(clear(finished, clock.now()));
  const reopened = open().goals;
  expect([reopened.summaries(), reopened.peek('goal1')?.state.status]).toEqual([[], 'cleared']);
});

test("clearing a goal does not hand its cost back to today's budget", () => {
  const { goals } = open();
  const usage = { tokens: 1, cachedTokens: 0, cost: 2 };
  goals.remove(
    goals.commit(
      changed(count(runningGoal(), [{ id: 'root', role: 'worker', busy: false, usage }], clock.now())),
    ),
  );
  expect([open().goals.summaries(), open().goals.costToday()]).toEqual([[], 2]);
});

test('an id never leads out of the data folder', () => {
  expect(() => open().goals.pathOf('../settings')).toThrow(/not a goal id/);
});
