import { expect, test } from 'vitest';
import { MOMENT, NOW, runningGoal, view } from '../../../../test/fake/goal';
import { deliveryOf } from '../../../shared/delivery';
import { describeStatus } from '../../../shared/status';
import { afterFailedLanding, afterLanding } from '../files/landing-end';
import { askedOf, withoutOperation } from '../files/operation';
import { update } from '../record/record';
import { complete, withAftermath } from '../record/transitions';
import { toFix } from './fixes';
import { afterFailedPoll, follow, isWatched, pollIntervalMs, withConsent } from './rules';

const MINUTE = 60_000;
const worktree = { branch: 'goal/a', path: '/tree', repository: '/project', baseCommit: 'c0', setup: null };
const checkpoints = ['start', 'agent'].map((by) => ({ tree: by, by, round: 0, at: 0 }));
const EVIDENCE = { checks: 'turned', inspected: true, byPerson: false };

const completed = (goal) => withAftermath(complete(goal, EVIDENCE, NOW).goal, { kind: 'idle' });
const done = (terms = {}) =>
  completed(
    update(runningGoal({ pr: true, worktree, ...terms }), {
      files: { history: { store: { repository: {} }, checkpoints } },
    }),
  );
function pushed(goal, commit = 'c1') {
  const step = { commit, branch: 'goal/a', notes: [], leftOut: [], pullRequest: 'the-draft' };
  return afterLanding(goal, { ...step, pushed: { remote: 'origin', base: 'main' } }, true, NOW).goal;
}
const job = (outcome, more = {}) => ({ name: 'test', outcome, failsOnBase: false, ...more });
const FACTS = { state: 'open', base: 'main', conflicts: false, head: 'c1', isHeldByReview: false };
const poll = (goal, facts, now = NOW) =>
  follow(goal, {
    ...MOMENT,
    now,
    all: [],
    logs: ['LOG TEXT'],
    facts: facts && { ...FACTS, jobs: [], requests: [], remarks: [], ...facts },
  }).goal;
/** As the loop leaves it once the remote's commits are merged. */
const fixing = (goal) => toFix(withoutOperation(goal), askedOf(goal).fix, [], MOMENT).goal;
const read = (goal) => ({ ...goal, notice: null });

test('only a goal with the consent is pushed, and as a draft', () => {
  expect(askedOf(poll(done(), null))).toMatchObject({ isAlone: true, options: { pr: true, draft: true } });
  expect(isWatched(done({ pr: false }))).toBe(false);
  const shown = poll(pushed(done({ pr: false })), { jobs: [job('failed')], conflicts: true });
  expect(askedOf(shown)).toBeNull();
  expect(view(shown).pullRequest).toMatchObject({ ci: 'failing', following: false });
});

test('green is told once, and polls slow down while nothing changes', () => {
  const green = poll(pushed(done()), { jobs: [job('passed')] });
  expect([green.notice.key, deliveryOf(view(green)).kind]).toEqual(['green:1:c1', 'green']);
  const rerun = poll(read(green), { jobs: [job('pending')] });
  expect(poll(rerun, { jobs: [job('passed')] }).notice).toBeNull();
  expect(green.revision).toBe(rerun.revision);
  expect([0, 3 * MINUTE, 600 * MINUTE].map((ms) => pollIntervalMs(green, NOW + ms))).toEqual([
    3_000,
    MINUTE,
    10 * MINUTE,
  ]);
});

test('it is delivering until the person has heard how the last push went', () => {
  const running = poll(pushed(done()), { jobs: [job('pending')] });
  const green = poll(running, { jobs: [job('passed')] });
  const conflicting = poll(green, { conflicts: true });
  const fixed = completed(fixing(conflicting));
  const under = [done(), running, conflicting, fixed, pushed(fixed)];
  const over = [green, poll(running, { jobs: [job('stopped')] }), pushed(done({ pr: false }))];
  expect(under.map((goal) => view(goal).delivering)).toEqual(under.map(() => true));
  expect(over.map((goal) => view(goal).delivering)).toEqual(over.map(() => false));
});

test('a log and a comment go to one prompt, once, and leave no instruction or criterion behind', () => {
  const requests = [{ key: 'comment:1', author: 'bob', text: 'RENAME IT', path: 'a.ts', line: 3 }];
  const facts = { jobs: [job('failed')], requests, remarks: [{ author: 'eve', text: 'ORDERS', url: '' }] };
  const active = fixing(poll(pushed(done()), facts));
  expect(active.progress.news).toEqual([
    { kind: 'notice', text: expect.stringMatching(/bob at a\.ts:3: RENAME IT.*LOG TEXT/s) },
  ]);
  expect(JSON.stringify([active.brief, active.progress])).not.toContain('ORDERS');

  const again = pushed(completed(active), 'c2');
  expect(JSON.stringify(again.brief)).not.toMatch(/RENAME IT|LOG TEXT/);
  // GitHub still describes the commit before.
  const stale = poll(again, facts);
  expect([askedOf(stale), stale.following.problem]).toEqual([null, null]);
});

test('a push is not called green for the commit before, though no poll saw that one', () => {
  const goal = read(pushed(pushed(done()), 'c2'));
  expect(poll(goal, { jobs: [job('passed')] }).notice).toBeNull();
  expect(poll(goal, { jobs: [job('passed')], head: 'c2' }).notice.key).toMatch(/^green/);
});

test.each([
  [[job('failed'), job('pending')], null],
  [[job('failed', { failsOnBase: true })], expect.stringContaining('as it does on main')],
  [[job('stopped')], expect.stringContaining('did not finish')],
])('the agent is not sent back for %j', (jobs, problem) => {
  const goal = poll(pushed(done()), { jobs });
  expect([askedOf(goal), goal.following.problem]).toEqual([null, problem]);
  expect(poll(read(goal), { jobs }).notice).toBeNull();
});

test('a job that never ends holds back the fix of another for two hours', () => {
  const facts = { jobs: [job('failed'), job('pending', { name: 'deploy' })] };
  const goal = poll(pushed(done()), facts);
  const fixAt = (minutes) => askedOf(poll(goal, facts, NOW + minutes * MINUTE))?.fix.summary;
  expect([fixAt(119), fixAt(120)]).toEqual([undefined, 'Fix the CI failure in test']);
});

test('a fix that pushes nothing is not asked for twice', () => {
  const facts = { jobs: [job('failed')] };
  const goal = poll(pushed(completed(fixing(poll(pushed(done()), facts)))), facts);
  expect(describeStatus(view(goal))).toMatchObject({
    group: 'needs-you',
    sentence: expect.stringContaining('still fails'),
  });
});

test('after three fixes it asks, and the consent allows more', () => {
  const failing = (head) => ({ head, jobs: [job('failed')] });
  let goal = pushed(done());
  for (const at of [1, 2, 3]) goal = pushed(completed(fixing(poll(goal, failing(`c${at}`)))), `c${at + 1}`);
  goal = poll(goal, failing('c4'));
  expect(view(goal).pullRequestProblem).toMatch(/3 tries.*Fix the CI failure in test/);
  expect(askedOf(poll(withConsent(goal, true, NOW), failing('c4'))).kind).toBe('resolving');
});

test('a spent budget asks before anything is merged', () => {
  const spent = update(pushed(done({ limits: { timeMs: 1 } })), { ledger: { workingMs: 2 } });
  const goal = poll(spent, { conflicts: true });
  expect([askedOf(goal), goal.following.problem]).toEqual([null, expect.stringContaining('budget')]);
});

test('a failed push is tried again if it may pass, goes to the agent if it can fix it, and otherwise asks', () => {
  const landing = poll(done(), null);
  const after = (kind, mayPass = false) =>
    poll(
      afterFailedLanding(landing, askedOf(landing), { kind, why: 'Why.', output: 'Denied.\n' }, mayPass),
      null,
    );
  expect(askedOf(after('other', true)).kind).toBe('landing');
  expect(after('other', true).following.failing.count).toBe(1);
  expect(askedOf(after('conflict')).kind).toBe('resolving');
  expect(view(after('other')).pullRequestProblem).toBe('Why. Denied.');
});

test('an hour of failed polls backs off and notifies once, but one failure on each side of a sleep does not', () => {
  let [goal, now, told, polls] = [read(pushed(done())), NOW, 0, 0];
  expect(afterFailedPoll(afterFailedPoll(goal, '503', NOW), '503', NOW + 600 * MINUTE).notice).toBeNull();
  for (; now < NOW + 180 * MINUTE; now += pollIntervalMs(goal, now), polls++) {
    goal = afterFailedPoll(read(goal), '503', now);
    if (goal.notice) told += 1;
  }
  expect([told, polls]).toEqual([1, 22]);
  expect(poll(goal, {}, now).following).toMatchObject({ problem: null, failing: null });
});

test('without the consent an outage asks nothing, and what was read before it is no longer claimed', () => {
  let goal = read(poll(pushed(done({ pr: false })), { jobs: [job('passed')] }));
  for (let minutes = 0; minutes <= 60; minutes += 10)
    goal = afterFailedPoll(goal, '503', NOW + minutes * MINUTE);
  expect([goal.notice, deliveryOf(view(goal)).kind, describeStatus(view(goal)).group]).toEqual([
    null,
    'open',
    'finished',
  ]);
});

test.each([
  [[], 3],
  [[job('pending')], 120],
])('with the jobs %j, the person hears of the draft after %i minutes', (jobs, minutes) => {
  const goal = poll(read(pushed(done())), { jobs });
  const noticeAt = (at) => poll(goal, { jobs }, NOW + at * MINUTE).notice?.key;
  expect([noticeAt(minutes - 1), noticeAt(minutes)]).toEqual([undefined, 'open:1:c1']);
});

test.each([
  ['merged', 'removing'],
  ['closed', undefined],
])('a pull request that is %s ends the following, with one notification', (state, operation) => {
  const goal = poll(pushed(done()), { state, jobs: [job('failed')] });
  expect([askedOf(goal)?.kind, goal.notice.key, isWatched(goal)]).toEqual([
    operation,
    `${state}:the-draft`,
    false,
  ]);
});
