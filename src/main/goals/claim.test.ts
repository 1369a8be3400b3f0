import { expect, test } from 'vitest';
import { observed, personSaid, runningGoal, step } from '../../../test/fake/goal';
import { standingClaim } from './claim';
import { accept, edit } from './commands';
import { conclude } from './conclude';
import { promptFor } from './prompt';
import { withLoop } from './record';
import { withSend } from './sending';

const claim = { kind: 'complete' as const, text: 'All tests pass.', messageId: 'msg_2' };
const claimed = runningGoal({}, { claim });
const ids = { messageId: 'msg_10', partId: 'prt_10' };

test('a claim falls when the person speaks after it', () => {
  const before = [personSaid('msg_1'), step('msg_2')];
  expect(standingClaim(claimed.loop, before)).toEqual(claim);
  expect(standingClaim(claimed.loop, [...before, personSaid('msg_3'), step('msg_4', 'On it.')])).toBeNull();
});

test('a claim on the old objective counts for nothing, and the edit is announced once', () => {
  const reply = [step('msg_2', 'GOAL COMPLETE: done')];
  const edited = edit(runningGoal(), { objective: 'Mend the lexer too.' }).goal;
  expect(standingClaim(edited.loop, reply)).toBeNull();

  const told = withSend(edited, ids, observed(edited));
  const next = withSend(withLoop(told, { send: null }), ids, observed(told));
  expect(standingClaim(told.loop, reply)).toEqual({ kind: 'complete', text: 'done' });
  expect([told, next].map((goal) => promptFor(goal, goal.loop.send!, true).includes('has edited'))).toEqual([
    true,
    false,
  ]);
});

test('a claim that only the guard held back completes the goal once the change is accepted', () => {
  const finding = { id: 'f', kind: 'protected' as const, path: 'spec.md', detail: '', vetoes: true };
  const judge = (goal, accepted) => {
    const guard = {
      state: 's',
      changedFiles: [],
      changedCount: 0,
      findings: [{ ...finding, accepted }],
      note: null,
    };
    return conclude(goal, { checks: [], guard, audit: null, verification: null }, observed(goal)).goal;
  };
  const held = judge(claimed, false);
  expect([held.status, judge(accept(held, [finding]).goal, true).status]).toEqual(['active', 'complete']);
});
