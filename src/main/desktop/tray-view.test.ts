import { expect, it } from 'vitest';
import { runningGoal } from '../../../test/fake/goal';
import { outgoingFor } from '../notify/outgoing';
import * as tray from './tray-view';

const describeTray = (goals) => tray.describeTray(goals, outgoingFor({}));

const working = runningGoal({ id: 'working', title: 'Work' });
const offline = runningGoal({ id: 'offline', activity: { kind: 'offline' } });
const stalled = runningGoal({ id: 'stalled', status: 'blocked', reason: 'stalled', activity: null });
const paused = runningGoal({ id: 'paused', status: 'paused', reason: 'user', activity: null });

it.each([
  ['idle', []],
  ['idle', [paused]],
  ['running', [paused, working]],
  ['offline', [working, offline]],
  ['needs-you', [working, offline, stalled]],
])('shows the most pressing state, here %s', (state, goals) => {
  expect(describeTray(goals).state).toBe(state);
});

it('lists the goals that need the person first, and counts those beyond the list', () => {
  const view = describeTray([paused, ...Array.from({ length: 30 }, () => working), stalled]);
  expect(view).toMatchObject({
    summary: 'Needs you: 1 · Running: 30 · Waiting: 1',
    needsYou: 1,
    unlisted: 12,
  });
  expect(view.goals.slice(0, 2)).toMatchObject([
    { id: 'stalled', active: false },
    { label: 'Working: Work', active: true },
  ]);
});

it('masks a key in a title', () => {
  const { goals } = describeTray([runningGoal({ title: `Use sk-${'a'.repeat(80)}` })]);
  expect(goals[0].label).toBe('Working: Use [redacted]');
});

it('offers only what would change a goal', () => {
  expect(describeTray([stalled])).toMatchObject({ canPauseAll: false, canResumeAll: false });
  expect(describeTray([working, paused])).toMatchObject({ canPauseAll: true, canResumeAll: true });
});
