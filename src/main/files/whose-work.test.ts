import { expect, test } from 'vitest';
import { morning } from '../../../test/support/morning';

const FILES = { 'a.txt': '1\n2\n3\n', 'old.txt': 'old\n' };

test.each([false, true])(
  "a file that the person deletes stays deleted, though the agent's own deletion was reverted (worktree: %s)",
  async (worktree) => {
    const project = morning(FILES);
    const goal = await project.night({ worktree, work: ['rm old.txt', 'echo 4 >>a.txt'] });
    await goal.undo({ kind: 'revert', round: 1 });
    project.sh('git rm -q old.txt; git commit -qm Mine');
    await goal.reopen();
    await goal.goesOn();
    expect(await goal.files()).toEqual(['modified a.txt']);
    await goal.land();
    expect(project.sh('git ls-tree --name-only main')).toBe('a.txt');
  },
);

test("a discard leaves a line that the person added beside the try's while a check ran", async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: 'echo try | tee -a a.txt >new',
    steps: [['check', 'echo mine | tee -a a.txt >>new']],
  });
  await goal.discard(goal.record().files.history.checkpoints[0].tree);
  expect(project.sh('cat a.txt new')).toBe('1\n2\n3\nmine\nmine');
});

test.each([
  ['dist/', 'echo rewritten >b.txt'],
  ['data/', 'echo 4 >>b.txt'],
])(
  "a renamed and edited file is the agent's, though it also deleted the ignored %s",
  async (folder, edit) => {
    const project = morning({ ...FILES, '.gitignore': folder, [`${folder}x`]: 'x\n' });
    const goal = await project.night({ work: `rm -r ${folder}; mv a.txt b.txt; ${edit}` });
    await goal.land();
    expect(project.sh('git ls-tree --name-only main')).toBe('.gitignore\nb.txt\nold.txt');
  },
);

test.each([
  ['a new file', 'echo mine >notes', ['mv notes moved']],
  ['twice', 'echo mine >notes', ['mv notes other', 'mv other moved']],
  ['by a copy', 'echo mine >notes', ['cp notes moved', 'rm notes']],
  ['an edited file', 'seq 10 99 >>a.txt', ['mv a.txt moved']],
])("what may be the person's stays unsure when the agent renames it: %s", async (_, saved, moves) => {
  const project = morning(FILES);
  const steps = [['bystander', saved], ...moves.map((move) => ['agent', move])];
  const goal = await project.night({ work: 'echo new >new.txt', steps });
  await expect(goal.land()).rejects.toThrow(/moved.* may be your own edit/);
  expect(project.sh('git ls-tree --name-only main')).toBe('a.txt\nold.txt');
});

test('a restore keeps what a later round merged into a file that an earlier one renamed', async () => {
  const project = morning(FILES);
  project.sh('git switch -qc up; echo up >>a.txt; git commit -qam Up; git switch -q main');
  const goal = await project.night({
    work: ['git mv a.txt b.txt; git commit -qm Move', 'git merge -q up -m Merge; echo new >new.txt'],
  });
  await goal.undo({ kind: 'restore', round: 1 });
  expect(project.sh('ls; tail -n1 b.txt')).toBe('b.txt\nold.txt\nup');
});

test.each([
  ['in the place of a file that the try deleted', 'rm old.txt', 'mkdir old.txt; echo mine >old.txt/x'],
  [
    'in a folder that the try made there',
    'mv old.txt moved; mkdir old.txt; echo try >old.txt/x',
    'echo mine >>old.txt/x',
  ],
])("a discard changes nothing where the person's work is %s", async (_, work, saved) => {
  const project = morning(FILES);
  const goal = await project.night({ work, steps: [['bystander', saved]] });
  const before = project.sh('grep -r . * | sort');
  const { conflicts } = await goal.discard(goal.record().files.history.checkpoints[0].tree);
  expect(project.sh('grep -r . * | sort')).toBe(before);
  expect(conflicts).toEqual(['old.txt/x']);
});

test('a revert of the round that untracked a file takes that out of the change, and its undo puts it back', async () => {
  const goal = await morning(FILES).night({ work: 'git rm -q --cached old.txt; echo old.txt >.gitignore' });
  await goal.undo({ kind: 'revert', round: 1 });
  expect(await goal.files()).toEqual([]);
  await goal.undo({ kind: 'undo' });
  expect(await goal.files()).toEqual(['added .gitignore', 'deleted old.txt']);
});

test('a file comes back in place of a folder that is left empty', async () => {
  const project = morning({ ...FILES, 'docs/deep/a': 'a\n' });
  const goal = await project.night({ work: 'rm *.txt; mv docs a.txt; mkdir old.txt' });
  expect((await goal.undo({ kind: 'restore', round: 0 })).kept).toEqual([]);
  expect(project.sh('git status --porcelain')).toBe('');
});

const THEIRS = 'git switch -qc theirs; echo theirs >> a.txt; git commit -qam Theirs; git switch -q main';

test("what a merge brings to a file that had been renamed before the goal is not the agent's", async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  project.sh(`${THEIRS}; git mv a.txt moved.txt; git commit -qm Move`);
  const goal = await project.night({
    worktree: true,
    work: 'git merge -q --no-edit theirs; echo new > new.txt',
  });
  expect(await goal.files()).toEqual(['added new.txt']);
});

test('a merge that the person takes back is not shown as undone by the goal', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  project.sh(`${THEIRS}; sed -i s/1/one/ a.txt; git commit -qam One`);
  const steps = [
    ['person', 'git reset -q --hard main'],
    ['agent', 'echo new > new.txt'],
  ];
  const goal = await project.night({ worktree: true, work: 'git merge -q --no-edit theirs', steps });
  expect(await goal.files()).toEqual(['added new.txt']);
});

test('a file that the person committed and then leaves out keeps what a later merge brought', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  project.sh(THEIRS);
  const steps = [
    ['person', 'git commit -qam Mine'],
    ['agent', 'git merge -q --no-edit theirs; echo new > new.txt'],
  ];
  const goal = await project.night({ work: 'sed -i s/1/one/ a.txt', steps });
  const merged = project.sh('git show HEAD:a.txt');
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('git show --name-only --format=; git show HEAD:a.txt')).toBe(`new.txt\n${merged}`);
});

const NINE = { 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n9\n', 'b.txt': 'b\n' };
const UP =
  'git switch -qc up; echo up >>a.txt; echo new >up.txt; git add -A; git commit -qm Up; git switch -q main';

test('a restore leaves a converted file that was merged into and renamed in one round', async () => {
  const project = morning(NINE);
  project.sh(`${UP}; git config core.autocrlf true`);
  const goal = await project.night({ worktree: true, work: 'git merge -q up; mv a.txt moved.txt' });
  expect((await goal.undo({ kind: 'restore', round: 0 })).kept).toContain('moved.txt');
  expect(goal.sh('tail -n1 moved.txt')).toBe('up');
});

test('a restore leaves a file that was deleted elsewhere, while it holds work that stays', async () => {
  const project = morning(NINE);
  const goal = await project.night({ worktree: true, work: 'echo one >>a.txt; git commit -qam One' });
  project.sh('git rm -q a.txt; git commit -qm Gone');
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main || git commit -qam Kept; echo two >>b.txt']);
  await goal.undo({ kind: 'restore', round: 1 });
  expect(goal.sh('tail -qn1 a.txt b.txt')).toBe('one\nb');
});

test("what a merge brings is not the agent's, though both sides had merged the same upstream", async () => {
  const project = morning(NINE);
  project.sh(`${UP}; echo mine >mine.txt; git add -A; git commit -qm Mine`);
  const goal = await project.night({ worktree: true, work: 'git merge -q up; echo one >>b.txt' });
  project.sh('git merge -q up -m Also; git rm -q up.txt mine.txt; git commit -qm Gone');
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main']);
  expect(await goal.files()).toEqual(['modified b.txt']);
});

test("a file that is renamed elsewhere takes along earlier rounds' work, and what is not the goal's", async () => {
  const project = morning(NINE);
  project.sh(UP);
  const goal = await project.night({
    worktree: true,
    work: 'git merge -q up; sed -i 1s/1/one/ a.txt; git commit -qam One',
  });
  project.sh('git mv a.txt moved.txt; git commit -qm Move');
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main; sed -i 5s/5/two/ moved.txt']);
  expect((await goal.patch()).match(/^[-+]\w+/gm)).toEqual(['-1', '+one', '-5', '+two']);
  await goal.undo({ kind: 'restore', round: 1 });
  expect(goal.sh('ls; grep -v [0-9] moved.txt')).toBe('b.txt\nmoved.txt\nup.txt\none\nup');
});

test('landed work can be reverted after the person has deleted a file that no commit had', async () => {
  const project = morning(NINE);
  project.sh('seq 100 120 >notes.txt');
  const goal = await project.night({ work: 'seq 200 220 >new.txt' });
  await goal.land();
  project.sh('rm notes.txt; seq 300 320 >other.txt');
  await goal.undo({ kind: 'revert', round: 1 });
  expect(project.sh('ls')).toBe('a.txt\nb.txt\nother.txt');
});

test("an empty unsure file does not make the agent's empty files unsure", async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: [],
    steps: [
      ['bystander', 'touch todo'],
      ['agent', 'touch __init__.py'],
    ],
  });
  expect(await goal.files()).toEqual(['added __init__.py', 'added todo?']);
});

test('a revert does not bring back a file whose deletion the round took over from elsewhere', async () => {
  const project = morning(NINE);
  const goal = await project.night({ worktree: true, work: 'echo one >>a.txt; git commit -qam One' });
  project.sh('git rm -q a.txt; git commit -qm Gone');
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q main || git rm -q a.txt; echo two >>b.txt']);
  await goal.undo({ kind: 'revert', round: 2 });
  expect(goal.sh('ls; cat b.txt')).toBe('b.txt\nb');
});

test.each(['person', 'bystander'])(
  "a file that the %s deleted, and a merge brings back, is not the goal's",
  async (who) => {
    const project = morning(NINE);
    project.sh(`${UP}; sed -i 1s/1/mine/ a.txt; git commit -qam Mine`);
    const steps = [
      [who, 'rm a.txt'],
      ['agent', 'git merge -q up'],
    ];
    const goal = await project.night({ work: 'echo one >>b.txt', steps });
    expect(await goal.files()).toEqual(['modified b.txt']);
    await goal.undo({ kind: 'restore', round: 0 });
    expect(project.sh('grep -v [0-9] a.txt')).toBe('mine\nup');
  },
);
