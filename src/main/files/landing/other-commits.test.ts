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

const STAYS = /keeps a change to a\.txt that the goal no longer has/;

test.each([false, true])(
  'the same change by the person stays after a revert, and is named (worktree: %s)',
  async (worktree) => {
    const project = morning(FILES);
    const goal = await project.night({ worktree, work: ['echo fix >>a.txt', 'echo good >>b.txt'] });
    await goal.undo({ kind: 'revert', round: 1 });
    project.sh('echo fix >>a.txt; git commit -qm "My fix" a.txt');
    expect((await goal.preview()).warnings).toContainEqual(expect.stringMatching(STAYS));
    await goal.land();
    expect(project.sh('git show main:a.txt main:b.txt | grep -v [0-9]')).toBe('fix\ngood');
    expect(goal.view().landed.notes).toContainEqual(expect.stringMatching(STAYS));
  },
);

test("an empty review lands nothing, though another goal's agent has committed what this one took back", async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo fix >>a.txt; git commit -qam One' });
  await goal.undo({ kind: 'restore', round: 0 });
  await project.night({ work: 'echo fix >>a.txt; git commit -qam Other' });
  await expect(goal.land()).rejects.toThrow(STAYS);
  expect(project.sh('tail -n1 a.txt')).toBe('fix');
});

test('reverted work goes out of a commit that the person made of what was staged', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: ['echo bad >>a.txt; git add -A', 'echo good >>b.txt'] });
  await goal.undo({ kind: 'revert', round: 1 });
  project.sh('git commit -qm Staged');
  await goal.land();
  expect(project.sh('git show main:a.txt main:b.txt | grep -v [0-9]')).toBe('good');
});

test.each([false, true])(
  'reverted work goes out that a follower has landed (with its commits: %s)',
  async (keepCommits) => {
    const project = morning(FILES);
    const first = await project.night({ worktree: true, work: ['echo bad >>a.txt', 'echo new >c.txt'] });
    const second = await project.night({ worktree: true, after: first.id, work: 'echo good >>b.txt' });
    await second.land({ keepCommits });
    project.restart();
    await first.undo({ kind: 'revert', round: 1 });
    await first.land();
    expect(project.sh('tail -qn1 a.txt b.txt c.txt')).toBe('9\ngood\nnew');
  },
);

test('a deletion conflicts with a rename on the branch, and does not pass for done', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'rm a.txt; echo good >>b.txt' });
  project.sh('git mv a.txt moved.txt; git commit -qm Move');
  await expect(goal.land()).rejects.toThrow(/conflicts with main in moved\.txt/);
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

test.each([
  [
    'another goal',
    async (project) =>
      (await project.night({ worktree: true, work: 'echo fix >>a.txt', objective: 'Other' })).land(),
  ],
  ['the person', (project) => project.sh('echo fix >>a.txt; git commit -qam Mine')],
])('what had landed and was taken back stays, once %s has brought it again', async (_, bring) => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: ['echo fix >>a.txt', 'echo good >>b.txt'] });
  await goal.land({ keep: true });
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land({ keep: true });
  await bring(project);
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more >>b.txt']);
  await goal.land();
  expect(project.sh('tail -qn1 a.txt b.txt')).toBe('fix\nmore');
});

test.each([false, true])(
  "the person's commit of a change that is also in an open pull request stays (pushed: %s)",
  async (pr) => {
    const project = morning(FILES);
    await project.addOrigin();
    const goal = await project.night({ worktree: true, work: ['echo fix >>a.txt', 'echo good >>b.txt'] });
    await goal.land({ pr: true, keep: true });
    project.sh('echo fix >>a.txt; git commit -qam Mine; git push -q origin main');
    await goal.undo({ kind: 'revert', round: 1 });
    const { landed } = await goal.land({ pr });
    expect(project.sh(`git grep -hv [0-9] ${landed.commit}`)).toBe('fix\ngood');
    expect(landed.notes).toContainEqual(expect.stringMatching(STAYS));
  },
);

test('reverted work goes out of a picked commit that the person has reworded', async () => {
  const project = morning(FILES);
  const work = ['echo bad >>a.txt; git commit -qam wip --date=2020-01-01', 'echo good >>b.txt'];
  const goal = await project.night({ worktree: true, work });
  project.sh(`git cherry-pick ${goal.sh('git rev-parse HEAD')}; git commit -q --amend -m Better`);
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('tail -qn1 a.txt b.txt')).toBe('9\ngood');
});

test('a pull request goes on in lines whose first change its base has got too', async () => {
  const project = morning(FILES);
  const github = await project.addOrigin();
  const goal = await project.night({ worktree: true, work: 'sed -i 1s/1/fix/ a.txt; echo good >>b.txt' });
  await goal.land({ pr: true, keep: true });
  github.push('main', 'sed -i 1s/1/fix/ a.txt');
  await goal.reopen();
  await goal.goesOn(['agent', 'sed -i 1s/fix/better/ a.txt']);
  const { landed } = await goal.land({ pr: true });
  expect(project.sh(`git grep -hv [0-9] ${landed.commit}`)).toBe('better\ngood');
});

test("upstream's commit does not pass for the agent's merge of it, on a branch that has none of the work", async () => {
  const project = morning(FILES);
  project.sh(UPSTREAM);
  const goal = await project.night({ work: ['echo good >>a.txt; git commit -qam Work', 'git merge -q up'] });
  project.sh('git switch -q up');
  await goal.land();
  expect(project.sh('git grep -hv [0-9] up')).toBe('up\ngood');
});

test("the person's new file stays under a name that the goal had committed and given up", async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: ['echo goal >c.txt; git add -A; git commit -qm C', 'mv c.txt d.txt'],
  });
  project.sh('echo mine >c.txt; git commit -qam Mine');
  await goal.land();
  expect(project.sh('git grep -v [0-9] main')).toBe('main:c.txt:mine\nmain:d.txt:goal');
});

test('a revert takes its work out of a file that was deleted on the branch, kept in a merge and landed', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo bad >>a.txt; git commit -qam Bad' });
  project.sh('git rm -q a.txt; git commit -qm Gone');
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main || git commit -qam Kept']);
  await goal.land({ keep: true });
  project.sh('sed -i 1s/1/mine/ a.txt; git commit -qam Mine');
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('grep -v [0-9] a.txt')).toBe('mine');
});

test('a file lands in the place of a folder that the branch has lost since the review', async () => {
  const project = morning({ ...FILES, 'x/y': 'y\n' });
  project.sh('rm -r x');
  const goal = await project.night({ work: 'echo new >x' });
  project.sh('git rm -q --cached x/y; git commit -qm Gone');
  await goal.land();
  expect(project.sh('git show main:x')).toBe('new');
});

test.each([
  ['another file', '; echo b >b.txt'],
  ['another line', '; sed -i 1cagent a.txt'],
  ['nothing else', ''],
])("the person's same change stays when a later landing of it and of %s is taken back", async (_, rest) => {
  const project = morning({ 'a.txt': FILES['a.txt'] });
  const goal = await project.night({ worktree: true, work: `echo same >>a.txt${rest}` });
  project.sh('echo same >>a.txt; git commit -qam Mine; git tag mine');
  await goal.land({ keep: true });
  await goal.undo({ kind: 'restore', round: 0 });
  const told = await goal.land().then(
    ({ landed }) => landed.notes.join(' '),
    ({ message }) => message,
  );
  expect(project.sh('git diff mine main')).toBe('');
  expect(told).toMatch(STAYS);
});

test('a line that the person had added too is there once, after the agent has moved it', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'sed -i "1asame\n9cnine" a.txt' });
  project.sh('sed -i 1asame a.txt; git commit -qam Mine');
  await goal.land({ keep: true });
  await goal.reopen();
  await goal.goesOn(['agent', 'sed -i "/same/d;6asame" a.txt']);
  await goal.land();
  expect(project.sh('git grep -hv [0-9] main')).toBe('same\nnine');
});
