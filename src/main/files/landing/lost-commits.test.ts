import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

/** Commits from elsewhere that come into the goal's history, and leave it again. */

const FILES = { 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n9\n', 'b.txt': 'b\n', 'i.bin': 'x\0' };
const adds = (name) => `printf '${name} {\\n}\\n' >>a.txt`;
const FUNCTIONS = [adds('ours'), adds('theirs')];

test.each([
  ['merge', 'git merge --abort', ...FUNCTIONS],
  ['merge', 'git merge --abort; echo more >>a.txt', ...FUNCTIONS],
  ['merge', 'git checkout -q --ours a.txt; git commit -qam Merged; git reset -q --hard HEAD~', ...FUNCTIONS],
  ['rebase', 'git rebase --abort', ...FUNCTIONS],
  ['merge', 'git merge --abort', 'sed -i 4,6cours a.txt', 'sed -i 4,6d a.txt'],
  ['merge', 'git merge --abort', 'echo ours >>a.txt', 'rm a.txt'],
  ['merge', 'git merge --abort', 'echo ours >>i.bin', 'echo theirs >>i.bin'],
])(
  'a conflict stands again after a %s and "%s", where the goal did "%s"',
  async (how, givesUp, ours, theirs) => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: `${ours}; git commit -qam Ours` });
    project.sh(`${theirs}; git commit -qam Theirs`);
    await goal.reopen();
    await goal.goesOn(['agent', `git ${how} -q main || :`], ['agent', givesUp]);
    await expect(goal.land()).rejects.toThrow(/conflicts with main in (a\.txt|i\.bin)/);
  },
);

test('a squash leaves the review as it is, with what the agent did to merged work', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo good >>b.txt; git commit -qam Work' });
  project.sh('echo old >legacy.txt; echo bad >>a.txt; git add -A; git commit -qm Legacy');
  await goal.reopen();
  await goal.goesOn(
    ['agent', 'git merge -q main'],
    ['agent', 'rm legacy.txt; sed -i /bad/d a.txt; git commit -qam Tidy'],
    ['agent', 'git reset -q --soft main~; git commit -qm Squashed'],
  );
  await goal.land();
  expect(project.sh('ls; tail -qn1 a.txt b.txt')).toBe('a.txt\nb.txt\ni.bin\n9\ngood');
});

test('a change that the branch has too is still in the review after an aborted merge', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'git mv a.txt moved.txt; git commit -qm Move' });
  project.sh('git rm -q a.txt; git commit -qm Gone');
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main || :'], ['agent', 'git merge --abort']);
  expect(await goal.files()).toEqual(['renamed moved.txt']);
});

test("a conflict stands again once a merge that kept the goal's side is reset away", async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: `${adds('ours')}; git commit -qam Ours` });
  project.sh(`${adds('theirs')}; git commit -qam Theirs`);
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q -X ours main'], ['agent', 'git reset -q --hard HEAD^']);
  await expect(goal.land()).rejects.toThrow(/conflicts with main in a\.txt/);
});

test('a merged file that the agent adds to as it squashes is still not its own', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo good >>b.txt; git commit -qam Work' });
  project.sh('echo theirs >n.txt; git add -A; git commit -qm New');
  await goal.reopen();
  await goal.goesOn(
    ['agent', 'git merge -q main'],
    ['agent', 'echo fix >>n.txt; git reset -q --soft main~; git commit -qam Squashed'],
  );
  await goal.land();
  expect(project.sh('cat n.txt')).toBe('theirs\nfix');
});

test('an aborted merge leaves the review as it was, though the agent had amended the commit that it began on', async () => {
  const project = morning(FILES);
  project.sh('echo mine >m.txt; git add -A; git commit -qm Mine');
  const goal = await project.night({
    worktree: true,
    work: `${adds('ours')}; git commit -qa --amend -m Ours`,
  });
  project.sh(`${adds('theirs')}; echo new >n.txt; git add -A; git commit -qm Theirs`);
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main || :'], ['agent', 'git merge --abort']);
  expect(await goal.files()).toEqual(['modified a.txt']);
});
