import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

/** Commits that look like the goal's work, or hold it in another shape. */

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'a.txt': LINES, 'b.txt': LINES };
const UPSTREAM = 'git switch -qc up; sed -i 1s/1/up/ a.txt; git commit -qam Up; git switch -q main';

test('reverted work goes out of a commit that the person made of it and has rebased since', async () => {
  const project = morning(FILES);
  project.sh(UPSTREAM);
  const goal = await project.night({ work: ['echo bad >>a.txt', 'echo good >>b.txt'] });
  project.sh('git commit -qam Mine');
  await goal.undo({ kind: 'revert', round: 1 });
  project.sh('git rebase -q --autostash up');
  await goal.land();
  expect(project.sh('git show main:a.txt')).toBe(LINES.replace('1', 'up').trim());
});

test.each([
  [
    'stays, where it was made apart from the worktree',
    'true',
    'echo fix >>a.txt; git commit -qam Mine',
    'fix',
  ],
  [
    'goes, where it was picked from there',
    'git commit -qam Fix',
    'git cherry-pick $(git branch --list "goal/*" --format="%(refname)")',
    '9',
  ],
])('a commit with the same change as a reverted round %s', async (_, commit, take, lastLine) => {
  const project = morning(FILES);
  const goal = await project.night({
    worktree: true,
    work: [`echo fix >>a.txt; ${commit}`, 'echo good >>b.txt'],
  });
  project.sh(`git commit -q --allow-empty -m Other; ${take}`);
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('git show main:a.txt | tail -n1; git show main:b.txt | tail -n1')).toBe(
    `${lastLine}\ngood`,
  );
});

test('a file that is left out keeps what had landed, though the agent has amended the last commit', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: ['echo landed >>a.txt; git commit -qam One', 'echo two >>b.txt; git commit -qam Two'],
  });
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', 'echo three >>b.txt; git commit -qa --amend -m Two; echo later >>a.txt']);
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('git show main:a.txt | tail -n1')).toBe('landed');
});
