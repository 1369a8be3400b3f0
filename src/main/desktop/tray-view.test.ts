import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { NOW, runningGoal, view } from '../../../test/fake/goal';
import { OUTCOMES } from '../../shared/status';
import { complete, stop, withAftermath, withAway } from '../goals/record/transitions';
import { outgoingFor } from '../notify/outgoing';
import * as tray from './tray-view';

const describeTray = (goals, now = NOW) => tray.describeTray(goals.map(view), outgoingFor({}), now);
const stopped = (id, reason, parts = {}) => stop(runningGoal({ id }, parts), { reason }, NOW).goal;
const done = (checks, inspected, byPerson = false) =>
  complete(runningGoal({ objective: 'Work' }), { checks, inspected, byPerson }, NOW).goal;

const working = runningGoal({ id: 'working', objective: 'Work' });
const offline = withAway(runningGoal({ id: 'offline' }), { what: 'server', since: NOW, why: '' });
const stalled = stopped('stalled', 'stalled');
const paused = stopped('paused', 'user');
const replying = withAftermath(paused, { kind: 'answering', hold: null });

it.each([
  ['idle', []],
  ['idle', [paused, done('turned', true)]],
  ['running', [replying]],
  ['running', [paused, working]],
  ['offline', [working, offline]],
  ['needs-you', [working, offline, stalled]],
])('shows the most pressing state, here %s', (state, goals) => {
  expect(describeTray(goals).state).toBe(state);
});

it('lists the goals that need the person first, and counts those beyond the list', () => {
  const shown = describeTray([paused, ...Array.from({ length: 30 }, () => working), stalled]);
  expect(shown).toMatchObject({
    summary: 'Needs you: 1 · Running: 30 · Waiting: 1',
    needsYou: 1,
    unlisted: 12,
  });
  expect(shown.goals.slice(0, 2)).toMatchObject([{ id: 'stalled' }, { label: 'Working: Work' }]);
});

it('has an icon for each word', () => {
  const icons = Object.keys(OUTCOMES).flatMap((name) =>
    ['', '@2x', '-64'].map((size) => `resources/outcomes/${name}${size}.png`),
  );
  expect(icons.filter((icon) => !existsSync(icon))).toEqual([]);
});

it('lists a goal whose new tests turned as Tested', () => {
  const evidence = { checks: 'held', tested: true, inspected: true, byPerson: false } as const;
  const { justFinished } = describeTray([complete(runningGoal({ objective: 'Work' }), evidence, NOW).goal]);
  expect(justFinished).toMatchObject([{ label: 'Tested: Work', outcome: 'tested' }]);
});

it('masks a key in a title', () => {
  const { goals } = describeTray([runningGoal({ objective: `Use sk-${'a'.repeat(80)}` })]);
  expect(goals[0].label).toBe('Working: Use [redacted]');
});

it('offers only what would change a goal', () => {
  expect(describeTray([stalled])).toMatchObject({ canPauseAll: false, canResumeAll: false });
  expect(describeTray([working, paused])).toMatchObject({ canPauseAll: true, canResumeAll: true });
});

it('has no command for a goal but those that it offers', () => {
  const overBudget = stopped('spent', 'user', {
    brief: { limits: { ...paused.brief.limits, timeMs: 1 } },
    ledger: { workingMs: 2 },
  });
  const labels = (goal) => describeTray([goal]).goals[0].commands.map(({ label }) => label);
  expect([working, paused, replying, overBudget, stopped('gone', 'session-gone')].map(labels)).toEqual([
    ['Pause'],
    ['Resume'],
    ['Stop the reply', 'Resume'],
    [],
    [],
  ]);
  expect(describeTray([overBudget]).canResumeAll).toBe(false);
});

it('tells what just finished apart by word and icon, and keeps the unread past a day', () => {
  const goals = [done('turned', true), done('held', true), done('none', false), done('none', false, true)];
  expect(describeTray(goals).justFinished.map(({ label, outcome }) => [label, outcome])).toEqual([
    ['Proven: Work', 'proven'],
    ['Inspected: Work', 'inspected'],
    ['Reported: Work', 'reported'],
    ['Marked done: Work', 'marked-done'],
  ]);
  expect(describeTray(goals, NOW + 48 * 3_600_000).justFinished).toHaveLength(3);
});

it('leads with what can be merged, however old, and says how far the rest has got', () => {
  const proven = { ...view(done('turned', true)), unread: false };
  const pushed = (pullRequest) => ({
    ...proven,
    landed: { pullRequest: 'url' },
    pullRequest: { state: 'open', ...pullRequest },
  });
  const goals = [
    { ...proven, actions: { offered: ['land'] } },
    { ...proven, landed: { pullRequest: null } },
    pushed({ state: 'merged' }),
    pushed({ ci: 'pending' }),
    pushed({ ci: 'passing' }),
  ];
  const shownAt = (now) => tray.describeTray(goals, outgoingFor({}), now);
  expect(shownAt(NOW).justFinished.map(({ label }) => label)).toEqual([
    'Pull request green: Work',
    'Proven: Work · Ready to review',
    'CI running: Work',
    'Landed: Work',
    'Merged: Work',
  ]);
  expect(shownAt(NOW).justFinished.filter(({ outcome }) => !outcome)).toMatchObject([
    { label: 'CI running: Work' },
  ]);
  expect(shownAt(NOW + 48 * 3_600_000)).toMatchObject({
    summary: 'Ready to merge: 1',
    justFinished: { length: 2 },
  });
});

it('says how far a plan has got', () => {
  const criteria = [1, 2, 3].map((id) => ({ id, text: `Item ${id}`, met: id < 3, evidence: '' }));
  const { goals } = describeTray([runningGoal({ objective: 'Plan' }, { brief: { criteria } })]);
  expect(goals[0].label).toBe('Working (2 of 3): Plan');
});

it('has an icon for every outcome, since a menu with a missing one cannot be built', () => {
  const files = Object.keys(OUTCOMES).flatMap((name) => [`${name}.png`, `${name}-64.png`]);
  expect(files.filter((file) => !existsSync(`resources/outcomes/${file}`))).toEqual([]);
});
