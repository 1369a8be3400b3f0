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

const GOOD = 'echo good >>b.txt; git commit -qam Work';
const OURS = 'sed -i 5cours a.txt; git commit -qam Work';
const THEIRS = 'sed -i 5ctheirs a.txt; seq 11 19 >n.txt; git add -A; git commit -qm Theirs';
const ON_WIP = `git switch -qc wip; ${THEIRS}; git switch -q main`;
const MERGE = 'git merge -q main';
const SQUASH = 'git add -A; git reset -q --soft start; git commit -qm Squashed';

/** A goal in a worktree, which has more rounds once the person has committed. */
async function afterRounds(work, persons, rounds) {
  const project = morning(FILES);
  project.sh('git tag start');
  await project.addOrigin();
  const goal = await project.night({ worktree: true, work });
  project.sh(persons);
  await goal.reopen();
  await goal.goesOn(...rounds.map((round) => (Array.isArray(round) ? round : ['agent', round])));
  return { project, goal };
}

test.each([
  [MERGE, 'git reset -q HEAD~', 'git checkout -q .; git clean -qfd'],
  [MERGE, 'git reset -q HEAD~', 'git checkout -q .', 'git clean -qfd'],
  [MERGE, 'git reset -q --soft HEAD~', 'git stash -q'],
  [MERGE, SQUASH, `git reset -q --hard start; ${GOOD}`],
  [MERGE, 'git rm -q n.txt; git commit -qm Drop', `git reset -q --hard HEAD~2; ${GOOD}`],
  [`${MERGE}; ${SQUASH}`, ':'],
  [MERGE, SQUASH, MERGE, 'git reset -q --hard HEAD^'],
])("main's work is not in the review, and stays on main, after %s, then %s", async (...rounds) => {
  const { project, goal } = await afterRounds(GOOD, THEIRS, rounds);
  expect(await goal.files()).toEqual(['modified b.txt']);
  await goal.land();
  expect(project.sh('git show --name-only --format=')).toBe('b.txt');
});

test.each([
  [`${MERGE} -X ours`, `git reset -q --hard HEAD^; ${GOOD}`],
  ['git rebase -q -X theirs main', 'git reset -q --hard ORIG_HEAD'],
])('a conflict in the only file stands again after %s, then %s', async (...rounds) => {
  const { goal } = await afterRounds(OURS, 'sed -i 5ctheirs a.txt; git commit -qam Theirs', rounds);
  await expect(goal.land()).rejects.toThrow(/conflicts with main in a\.txt/);
});

test.each([
  ['git rm -q n.txt', 'D\tn.txt'],
  ['sed -i s/theirs/better/ a.txt', 'M\ta.txt'],
  ['sed -i s/15/fixed/ n.txt', 'M\tn.txt'],
])('"%s" lands, where the agent squashes the merge in the same round', async (edit, landed) => {
  const { project, goal } = await afterRounds(GOOD, THEIRS, [MERGE, `${edit}; ${SQUASH}`]);
  await goal.land();
  expect(project.sh('git show --name-status --format= -- a.txt n.txt')).toBe(landed);
});

test.each([
  ['git cherry-pick wip', 'a.txt n.txt'],
  ['git checkout wip -- n.txt', 'n.txt'],
  ['git checkout wip -- n.txt; sed -i 5cown a.txt', 'a.txt n.txt'],
])('what the agent takes after it has dropped a merge lands: %s', async (takes, landed) => {
  const { project, goal } = await afterRounds(GOOD, ON_WIP, [
    `git merge -q wip; git reset -q --hard HEAD~; ${takes}`,
  ]);
  await goal.land();
  expect(project.sh('git show --name-only --format= -- a.txt n.txt | xargs')).toBe(landed);
});

test('kept commits do not push a file that was left out', async () => {
  const { goal } = await afterRounds(GOOD, ':', ['echo junk >junk.txt; git add -A; git commit -qm Junk']);
  const landing = goal.land({ pr: true, keepCommits: true, without: ['junk.txt'] });
  await expect(landing).rejects.toThrow('hold junk.txt, which you left out');
});

test("taking out a squashed merge's work in a later commit is the goal's change", async () => {
  const rounds = [MERGE, SQUASH, 'git checkout -q start a.txt; git rm -q n.txt; git commit -qm Undo'];
  const { goal } = await afterRounds(GOOD, THEIRS, rounds);
  expect(await goal.files()).toEqual(['modified a.txt', 'modified b.txt', 'deleted n.txt']);
});

test.each([
  [['git merge -q wip', SQUASH], /hold the work of \w{7}, which main lacks/],
  [[['person', 'echo mine >m.txt'], `git add -A; ${GOOD}`], /not the goal's, in m\.txt/],
  [[['person', `echo mine >m.txt; git add -A; git commit -qm Mine`], GOOD], /not the goal's, in m\.txt/],
  [['git merge -q wip', ['person', SQUASH]], /not the goal's, in a\.txt, n\.txt/],
])("a worktree's commits are not pushed with others' work in them: %j", async (rounds, cause) => {
  const { project, goal } = await afterRounds(GOOD, ON_WIP, rounds);
  await expect(goal.land({ pr: true, keepCommits: true })).rejects.toThrow(cause);
  const { landed } = await goal.land({ pr: true });
  expect(project.sh(`git log --name-only --format= start..${landed.commit}`)).toBe('b.txt');
});

test.each([
  [{ kind: 'restore', round: 1 }, `${MERGE} || :`, 'git merge --abort'],
  [{ kind: 'revert', round: 3 }, `${MERGE} || :`, 'git merge --abort'],
  [{ kind: 'restore', round: 1 }, 'git rebase -q main || :', 'git rebase --abort'],
  [{ kind: 'restore', round: 1 }, `${MERGE} -X ours`, 'git reset -q --hard HEAD^'],
])("%j keeps round 1's line after %s, then %s", async (undo, merges, givesUp) => {
  const { goal } = await afterRounds(OURS, THEIRS, [merges, `${givesUp}; echo c >c.txt`]);
  await goal.undo(undo);
  expect(await goal.files()).toEqual(['modified a.txt']);
  expect(goal.sh('sed -n 5p a.txt')).toBe('ours');
});

test('a restore to before a resolved conflict is refused, and one to the start keeps the merged work', async () => {
  const { goal } = await afterRounds(OURS, THEIRS, [
    `${MERGE} || { sed -i '/^[<=>]/d' a.txt; git commit -qam M; }`,
  ]);
  await expect(goal.undo({ kind: 'restore', round: 1 })).rejects.toThrow(/conflicts with it in a\.txt/);
  await goal.undo({ kind: 'restore', round: 0 });
  expect(goal.sh('sed -n 4,6p a.txt')).toBe('4\ntheirs\n6');
});

test("the review shows a hard reset over the person's pull, and a revert brings that back", async () => {
  const project = morning(FILES);
  project.sh(`git tag start; ${ON_WIP}`);
  const steps = [
    ['person', 'git merge -q wip'],
    ['agent', 'git reset -q --hard start'],
  ];
  const goal = await project.night({ work: 'echo c >c.txt', steps });
  expect(await goal.files()).toEqual(['modified a.txt', 'added c.txt', 'deleted n.txt']);
  await goal.undo({ kind: 'revert', round: 2 });
  expect(project.sh('sed -n 5p a.txt; head -1 n.txt')).toBe('theirs\n11');
});

test('an aborted merge leaves the review as it was, though main had deleted a file with landed work', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'sed -i 2cfirst a.txt' });
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', OURS]);
  project.sh('git rm -q a.txt; git commit -qm Gone');
  const reviewed = await goal.patch();
  await goal.reopen();
  await goal.goesOn(['agent', `${MERGE} || :`], ['agent', 'git merge --abort']);
  expect(await goal.patch()).toBe(reviewed);
});
