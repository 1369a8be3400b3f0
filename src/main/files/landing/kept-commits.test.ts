import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'a.txt': LINES, 'b.txt': LINES };
const UPSTREAM = 'git switch -qc up; sed -i 1s/1/up/ a.txt; git commit -qam Up; git switch -q main';
const WORK = 'echo good >>b.txt; git commit -qam Work';

test("the agent's commits are kept only once the branch has what they stand on", async () => {
  const project = morning(FILES);
  project.sh(UPSTREAM);
  const goal = await project.night({
    worktree: true,
    work: 'echo good >>b.txt; git commit -qam Work; git merge -q up',
  });
  await expect(goal.land({ keepCommits: true })).rejects.toThrow(/stands on \w{7}, which main lacks/);
  project.sh('git merge -q up');
  await goal.land({ keepCommits: true });
  expect(project.sh('grep -hv [0-9] a.txt b.txt; git log -1 --format=%s b.txt')).toBe('up\ngood\nWork');
});

test("a pull request does not keep commits that stand on the person's unpushed ones", async () => {
  const project = morning(FILES);
  await project.addOrigin();
  project.sh('echo mine >>a.txt; git commit -qam Mine');
  const goal = await project.night({ worktree: true, work: WORK });
  project.sh('git reset -q --hard HEAD~');
  await expect(goal.land({ pr: true, keepCommits: true })).rejects.toThrow(/which main lacks/);
});

test("the person's own commit in the worktree is kept, and so is one that stands on a rebased one", async () => {
  const project = morning(FILES);
  project.sh(`${UPSTREAM}; echo mine >mine.txt; git add -A; git commit -qm Mine`);
  const steps = [['person', 'git commit -q --amend -m Better; git branch backup']];
  const goal = await project.night({ worktree: true, work: WORK, steps });
  project.sh('git rebase -q up');
  await goal.land({ keepCommits: true });
  expect(project.sh('grep -hv [0-9] *.txt; git log -1 --format=%s b.txt')).toBe('up\ngood\nmine\nBetter');
});

test('reverted work goes out of kept commits that have been squashed since', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: ['echo bad >>a.txt; git commit -qam Bad', WORK] });
  await goal.land({ keepCommits: true, keep: true });
  project.sh('git reset -q --soft HEAD~2; git commit -qm Squashed');
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('grep -hv [0-9] *.txt')).toBe('good');
});

test("a follower's kept commits carry a later round of the first goal, which can still take it back", async () => {
  const project = morning(FILES);
  const first = await project.night({ worktree: true, work: 'echo new >c.txt' });
  const second = await project.night({ worktree: true, after: first.id, work: WORK });
  await first.reopen();
  await first.goesOn(['agent', 'echo bad >>a.txt']);
  await second.land({ keepCommits: true });
  await first.undo({ kind: 'revert', round: 2 });
  await first.land();
  expect(project.sh('grep -hv [0-9] *.txt')).toBe('good\nnew');
});

test("commits that stand on the goal's own pull request are kept", async () => {
  const project = morning(FILES);
  await project.addOrigin();
  const goal = await project.night({ worktree: true, work: 'echo one >>a.txt' });
  await goal.land({ pr: true });
  await goal.reopen();
  await goal.goesOn(['agent', WORK]);
  await goal.land({ keepCommits: true });
  expect(project.sh('grep -hv [0-9] *.txt')).toBe('one\ngood');
});
