import { expect, test } from 'vitest';
import { NOW, observed, personSaid, runningGoal } from '../../../../test/fake/goal';
import { NO_USAGE } from '../../../shared/usage';
import { decide } from '../decide';
import { update } from '../record/record';
import { stageOf, stop } from '../record/transitions';

const member = (role, busy) => ({ id: role, role, busy, usage: NO_USAGE });
const busy = { members: [member('worker', true)] };
const stoppedFor = (reason) => stop(runningGoal(), { reason, abort: true }, NOW).goal;
const paused = stoppedFor('user');
const actionOn = (goal, session, rest = {}) => decide(goal, observed(goal, session, rest)).action.type;
const spokeAt = (at) => ({ messages: [personSaid('msg_8', at)] });

test('a stop in OpenCode pauses the goal at once, also while a background sub-agent works', () => {
  const goal = runningGoal();
  const members = [member('worker', false), member('subagents', true)];
  expect(
    decide(goal, observed(goal, { members, turn: { state: 'stopped', id: 'msg_9' } })).goal.state,
  ).toMatchObject({
    reason: 'stopped',
    aftermath: { kind: 'aborting' },
  });
});

test('an owed abort spares a turn that the person began after the pause', () => {
  expect([actionOn(paused, busy, spokeAt(NOW - 1)), actionOn(paused, busy, spokeAt(NOW + 1))]).toEqual([
    'abort',
    'again',
  ]);
});

test("a server's fast clock does not turn an old message into a new one", () => {
  expect(actionOn(paused, busy, spokeAt(NOW + 300_000))).toBe('abort');
});

test('a pause at start-up spares a turn that the person began while Goalkeeper was closed', () => {
  const restarted = stoppedFor('restart');
  expect([actionOn(restarted, busy, spokeAt(NOW - 60_000)), actionOn(restarted, busy)]).toEqual([
    'again',
    'abort',
  ]);
});

test('a background shell is ended too, since its end would wake the agent', () => {
  expect(actionOn(paused, { shells: [{ id: 'sh', command: 'make' }] })).toBe('abort');
});

test('a cut turn is watched for as long as OpenCode may resume it', () => {
  const cut = { turn: { state: 'open', id: 'msg_9' } };
  expect([actionOn(paused, cut), actionOn(paused, cut, { stillForMs: 2_000 })]).toEqual(['abort', 'again']);
});

test('a parked prompt is dropped once, however late the look comes', () => {
  const send = {
    messageId: 'msg_9',
    partId: 'prt',
    cause: 'continue' as const,
    seen: true,
    tries: 1,
    news: [],
  };
  const parked = update(paused, { cursor: { send } });
  const { action, goal } = decide(
    parked,
    observed(parked, { prompt: 'unanswered' }, { sinceSendMs: 60_000 }),
  );
  expect([action.type, stageOf(goal).kind]).toEqual(['abort', 'cleaning']);
});

test.each(['missing', 'unanswered'])(
  "a stored prompt that is %s does not go out over the person's undo",
  (prompt) => {
    const send = { messageId: 'msg_10', partId: 'prt', cause: 'continue', seen: false, tries: 1, news: [] };
    const goal = runningGoal({}, { cursor: { send } });
    const seen = observed(goal, { undone: true, prompt }, { sinceSendMs: 60_000 });
    expect(decide(goal, seen).goal.state).toMatchObject({ reason: 'stopped', cause: 'undone' });
  },
);
