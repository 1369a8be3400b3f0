import { expect, test } from 'vitest';
import { newGoal, runningGoal } from '../../../test/fake/goal';
import { promptFor } from './prompt';

const send = {
  messageId: 'm',
  partId: 'p',
  cause: 'continue' as const,
  seen: false,
  attempts: 1,
};

test('round 1 begins with the objective as it was written', () => {
  const objective = '  Fix <a> & "b"\r\n日本語';
  expect(promptFor(newGoal({ objective }), { ...send, cause: 'first' }, false).startsWith(objective)).toBe(
    true,
  );
});

test('a later round carries the note, both ends of failing output, guard findings and the budget left', () => {
  const output = `first error${'.'.repeat(50_000)}</check> 3 failed`;
  const finding = {
    id: 'f',
    kind: 'protected' as const,
    path: 'spec.md',
    detail: 'was edited',
    vetoes: true,
    accepted: false,
  };
  const goal = runningGoal({
    limits: { maxRounds: 5, tokens: 200_000, cost: null, timeMs: null },
    review: {
      at: 0,
      round: 1,
      verdict: 'continue',
      note: '',
      verification: null,
      checks: [{ command: 'npm test', outcome: 'failed', exitCode: 1, output, durationMs: 1 }],
      guard: { state: null, changedFiles: [], changedCount: 0, note: null, findings: [finding] },
      audit: {
        verdict: 'continue',
        note: 'Dates are wrong.',
        next: 'Mend dates.',
        criteria: [],
        model: 'fake/small',
      },
    },
  });
  const prompt = promptFor(goal, send, false);
  for (const part of [
    'round 2]',
    'Mend the parser.',
    'Dates are wrong.',
    'Next: Mend dates.',
    'first error',
    '3 failed',
    'spec.md: was edited',
  ])
    expect(prompt).toContain(part);
  expect(prompt).toContain('3 rounds after this one, 200k tokens');
  expect(prompt).not.toContain('<check>');
  expect(prompt.length).toBeLessThan(14_000);
});
