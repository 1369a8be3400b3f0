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

test('reverted work goes out of a commit that the person picked from the worktree', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    worktree: true,
    work: ['echo bad >>a.txt; git commit -qam Bad', 'echo good >>b.txt'],
  });
  project.sh(
    `sed -i 1s/1/mine/ a.txt; git commit -qam Mine; git cherry-pick ${goal.sh('git rev-parse HEAD')}`,
  );
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('cat a.txt')).toBe(LINES.replace('1', 'mine').trim());
});

test.each(['true', 'git commit -qam Fix'])(
  "another goal's landing stays, though this one made the same change and reverted it: %s",
  async (commit) => {
    const project = morning(FILES);
    const other = await project.night({ worktree: true, work: 'echo fix >>a.txt' });
    const goal = await project.night({
      worktree: true,
      work: [`echo fix >>a.txt; ${commit}`, 'echo good >>b.txt'],
    });
    await other.land();
    await goal.undo({ kind: 'revert', round: 1 });
    await goal.land();
    expect(project.sh('tail -qn1 a.txt b.txt')).toBe('fix\ngood');
  },
);

test.each([false, true])(
  'a commit that was picked alone does not stand for an earlier one (worktree: %s)',
  async (worktree) => {
    const project = morning(FILES);
    const goal = await project.night({ worktree, work: 'sed -i 1s/1/one/ a.txt' });
    goal.sh('git commit -qam One');
    await goal.reopen();
    await goal.goesOn(['agent', 'echo two >>a.txt']);
    const second = goal.sh('git commit -qam Two; git rev-parse HEAD');
    await goal.reopen();
    await goal.goesOn();
    project.sh(`git reset -q --hard $(git rev-list --max-parents=0 HEAD); git cherry-pick ${second}`);
    await goal.land();
    expect(project.sh('git show main:a.txt')).toBe(`${LINES.replace('1', 'one')}two`);
  },
);

test("a file that is left out loses the agent's commit of what had landed and was taken out", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'rm a.txt; echo good >>b.txt' });
  await goal.land();
  project.sh('git checkout -q HEAD~ a.txt; git commit -qm Back');
  await goal.reopen();
  await goal.goesOn(['agent', 'git rm -q a.txt; git commit -qm Again; echo more >>b.txt']);
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('git ls-tree --name-only main')).toBe('a.txt\nb.txt');
});

test('a file that was left out lands later, though a rebase has made the commits again', async () => {
  const project = morning(FILES);
  project.sh(UPSTREAM);
  const goal = await project.night({ work: 'echo late >>a.txt; echo good >>b.txt; git commit -qam Work' });
  await goal.land({ without: ['a.txt'] });
  project.sh('git rebase -q --autostash up');
  await goal.reopen();
  await goal.goesOn();
  await goal.land();
  expect(project.sh('git show main:a.txt | tail -n1')).toBe('late');
});

test('a committed file with the name of a secret stays, though the agent amends that commit', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    steps: [
      ['person', 'echo fund=false >.npmrc; git add -A; git commit -qm Mine'],
      ['agent', 'echo good >>b.txt; git commit -qa --amend -m Work'],
    ],
    work: 'true',
  });
  await goal.land();
  expect(project.sh('git show main:.npmrc')).toBe('fund=false');
});

test('work lands whose picked commit the person has reverted', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo fix >>a.txt; git commit -qam Fix' });
  project.sh(
    `sed -i 1s/1/mine/ a.txt; git commit -qam Mine; git cherry-pick ${goal.sh('git rev-parse HEAD')}`,
  );
  project.sh('git revert --no-edit HEAD');
  await goal.land();
  expect(project.sh('tail -n1 a.txt')).toBe('fix');
});

test("the person's own commit of a change that the goal has reverted stays", async () => {
  const project = morning(FILES);
  const goal = await project.night({
    worktree: true,
    work: ['echo fix >>a.txt; git commit -qam Fix', 'echo good >>b.txt'],
  });
  project.sh('sed -i 1s/1/mine/ a.txt; git commit -qam Mine; echo fix >>a.txt; git commit -qam "My fix"');
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('tail -n1 a.txt')).toBe('fix');
});

test("reverted work goes out of a commit of the person's that holds another goal's too", async () => {
  const project = morning(FILES);
  const other = await project.night({ worktree: true, work: 'echo other >>b.txt' });
  const goal = await project.night({ worktree: true, work: ['echo bad >>a.txt', 'echo new >c.txt'] });
  project.sh(`cp '${goal.directory}/a.txt' '${other.directory}/b.txt' .; git commit -qam Both`);
  await other.land();
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('tail -qn1 a.txt b.txt')).toBe('9\nother');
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
