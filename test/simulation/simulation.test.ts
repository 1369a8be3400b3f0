import { expect, test } from 'vitest';
import { runBundled } from './bundle.js';
import { simulate } from './simulate';

test(
  'the promises hold on 500 seeds, which reach every phase, reason, command and fault',
  { timeout: 600_000 },
  async () => {
    const { stdout, stderr, exitCode } = await runBundled(['--seeds', '500']);
    expect(stdout, stderr).toContain('500 passed');
    expect(exitCode, stdout).toBe(0);
  },
);

// Each run ends with a restore, its undo and a landing. The goal of 11 has a worktree.
test.each([4, 11])('one crash at any await or disk write of run %i breaks no promise', async (seed) => {
  const { points } = await simulate(seed, 0);
  expect(points).toBeGreaterThan(50);
  for (let point = 1; point <= points; point++) {
    const { violations, tally } = await simulate(seed, point);
    expect({ point, crashes: tally.get('crash'), violations }).toEqual({ point, crashes: 1, violations: [] });
  }
});

test('a pause is refused while a landing that is being resolved would undo it', async () => {
  const { violations, trace } = await simulate(27_630);
  expect(trace.join('\n')).toMatch(/resolving goal1[^]*pause to look/);
  expect(violations).toEqual([]);
});

test('a seed replays exactly', async () => {
  expect((await simulate(7)).trace).toEqual((await simulate(7)).trace);
});
