import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { morning } from '../../../test/support/morning';

/** Work that git's own view of the files does not show. */

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'a.txt': LINES, 'b.txt': LINES };
const COMMIT = 'git add -A; git commit -qm Work';

describe('a worktree', () => {
  test('stays for edits to a large file, to one that git is told to skip, and to what a filter strips', async () => {
    const project = morning({ ...FILES, '.gitattributes': '*.ipynb filter=strip\n', 'c.ipynb': 'code\n' });
    project.sh(`git config filter.strip.clean "grep -v OUTPUT"; head -c 21000000 /dev/zero >big; ${COMMIT}`);
    const goal = await project.night({ worktree: true, work: 'echo 10 >>a.txt' });
    goal.sh(
      'git update-index --assume-unchanged b.txt; for f in b.txt big c.ipynb; do echo OUTPUT >>$f; done',
    );
    expect((await goal.land()).landed.notes.join()).toMatch(/worktree stays.*big, b.txt, c.ipynb/);
  });

  test('is looked into again where a kill came before its removal', async () => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: 'echo 10 >>a.txt' });
    const { death } = project.restart(
      (args) => goal.view().landing?.step === 'clean' && args.join(' ').includes('worktree list'),
    );
    void goal.land();
    await death;
    goal.sh('echo mine >idea.txt');
    await project.restart().loop.resultOf(goal.id);
    expect(goal.view().landed.notes.join()).toMatch(/worktree stays.*idea.txt/);
  });

  test("is not removed unseen where the goal's own folder in it is gone", async () => {
    const project = morning({ 'pkg/a.txt': 'a\n' });
    const goal = await project.night({ worktree: true, in: 'pkg', work: 'echo 1 >>a.txt' });
    await goal.land({ keep: true });
    goal.sh('echo mine >idea.txt; mv ../pkg ../renamed');
    await expect(project.app().removeWorktree({ id: goal.id, force: false })).rejects.toThrow('holds work');
  });

  test.each([
    ['a file that an editor has saved', 'mkdir "$P"; cp b.txt "$P"', 'b.txt'],
    ['a clone', 'git clone -q . "$P"', '.git/HEAD'],
    ['a worktree of their own', 'git worktree add -q -b mine "$P"; echo mine >"$P/idea.txt"', 'idea.txt'],
    ['a plain file', 'echo mine >"$P"', ''],
  ])('is not made again over %s', async (_, put, kept) => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: 'echo 10 >>a.txt' });
    await goal.land();
    project.sh(`P='${goal.directory}'; ${put}`);
    const before = readFileSync(join(goal.directory, kept));
    await expect(goal.reopen()).rejects.toThrow('is in the way');
    expect(readFileSync(join(goal.directory, kept))).toEqual(before);
  });

  test.each([false, true])(
    'that a kill left half made stays, and so does a commit made in it (remote: %s)',
    async (remote) => {
      const project = morning(FILES, { remote });
      const goal = await project.night({ worktree: true, work: 'echo new >c.txt' });
      await project.app().removeWorktree({ id: goal.id, force: true });
      const { death } = project.restart(() => existsSync(`${goal.directory}/c.txt`));
      void goal.reopen();
      await death;
      goal.sh('echo mine >>b.txt; git commit -qm Mine b.txt; echo mine >idea.txt');
      await expect(project.restart().loop.resultOf(goal.id)).rejects.toThrow('is in the way');
      expect(goal.sh('tail -qn1 b.txt idea.txt')).toBe('mine\nmine');

      project.sh(`rm -rf '${goal.directory}'`);
      await project.app().resumeGoal(goal.at());
      expect(goal.sh('git status --porcelain')).toBe('?? c.txt');
      await goal.goesOn(['agent', 'echo more >>c.txt']);
      await goal.land();
      expect(project.sh('cat c.txt; git log --branches --format=%s --grep Mine')).toBe('new\nmore\nMine');
    },
  );

  test('that is made again takes no branch with later commits, and names each', async () => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: 'echo new >c.txt' });
    goal.sh('git commit -q --allow-empty -m "Mine 1"');
    await project.app().removeWorktree({ id: goal.id, force: true });
    const { death } = project.restart(() => existsSync(`${goal.directory}/c.txt`));
    void goal.reopen();
    await death;
    goal.sh('git commit -q --allow-empty -m "Mine 2"; rm -rf "$PWD"');
    await project.restart().loop.resultOf(goal.id);
    const holders = project.sh(`git branch --format='%(refname:short) %(subject)' | grep Mine`).split('\n');
    expect(holders).toHaveLength(2);
    expect(goal.view().warnings).toEqual(
      holders.map((line) => expect.stringContaining(`commits of the branch ${line.split(' ')[0]}. `)),
    );
  });

  test('that cannot be made again leaves a branch on the commit that it stood on', async () => {
    const project = morning(FILES);
    const work = `b=$(git branch --show-current); git switch -q --detach; git branch -qD $b; echo new >c.txt; ${COMMIT}`;
    const goal = await project.night({ worktree: true, work });
    await project.app().removeWorktree({ id: goal.id, force: true });
    project.sh(`git branch -D $(git branch --list 'goal/*')`);
    project.hook('post-checkout', 'exit 1');
    await expect(goal.reopen()).rejects.toThrow('could not be made again');
    expect(project.sh('git log --branches --format=%s --grep Work')).toBe('Work');
  });

  test('that cannot be made again keeps a file that was saved in it meanwhile', async () => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: 'echo new >c.txt' });
    await project.app().removeWorktree({ id: goal.id, force: true });
    project.hook('post-checkout', 'echo mine >notes.txt; exit 1');
    await expect(goal.reopen()).rejects.toThrow('could not be made again');
    expect(goal.sh('cat notes.txt')).toBe('mine');
  });

  test.each([
    ['a commit on no branch', 'git switch -q --detach; git commit -q --allow-empty -m Mine', 'Mine'],
    ['no commit yet', `printf '%040d\\n' 0 >"$(git rev-parse --git-dir)/HEAD"`, ''],
  ])('is made again where git still has it on record, at %s', async (_, leave, kept) => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: 'echo new >c.txt' });
    await project.app().removeWorktree({ id: goal.id, force: true });
    project.sh(`git worktree add -q --lock '${goal.directory}'`);
    goal.sh(`${leave}; rm -rf "$PWD"`);
    await goal.reopen();
    expect(goal.sh('git status --porcelain')).toBe('?? c.txt');
    expect(project.sh('git log --branches --format=%s --grep Mine')).toBe(kept);
  });

  test('keeps what was saved in it during a set-up that fails, and is set up at the next resume', async () => {
    const project = morning(FILES);
    const broken = `${project.sh('pwd')}/.git/broken`;
    const setup = `if test -e '${broken}'; then echo mine >idea.txt; exit 3; fi; echo ran >>'${broken}.log'`;
    const goal = await project.night({ worktree: { setup }, work: 'echo 10 >>a.txt' });
    await goal.land();
    project.sh(`touch '${broken}'; rm '${broken}.log'`);
    await expect(goal.reopen()).rejects.toThrow('set-up command');
    expect(goal.view().worktree.removed).toBe(false);
    project.sh(`rm '${broken}'`);
    await project.restart().resumeGoal(goal.at());
    expect(goal.sh(`cat idea.txt '${broken}.log'`)).toBe('mine\nran');
  });
});

describe('in the folder', () => {
  test("a hook that adds all does not commit the person's files outside the goal's folder", async () => {
    const project = morning({ 'pkg/a.txt': 'a\n' });
    const goal = await project.night({ in: 'pkg', work: 'echo 1 >>a.txt' });
    project.write({ 'diary.txt': 'mine\n' });
    project.hook('pre-commit', 'git add -A');
    await expect(goal.land()).rejects.toThrow('your own work in diary.txt');
  });

  test("the person's secret file that the agent added to lands only by its name", async () => {
    const project = morning({ ...FILES, '.gitignore': '.env\n', '.env': 'PIN=1\n' });
    const goal = await project.night({ work: ['echo dist >.gitignore', 'echo PORT=80 >>.env'] });
    expect(await goal.preview()).toMatchObject({ secrets: ['.env'], mixed: [] });
    await goal.land({ withMyEdits: true });
    expect(project.sh('git status --porcelain')).toBe('?? .env');
  });

  test("what the agent committed outside the goal's folder is said to be on the branch", async () => {
    const project = morning({ ...FILES, 'pkg/a.txt': 'a\n' });
    const goal = await project.night({ in: 'pkg', work: `echo 10 >>../b.txt; ${COMMIT}; echo 1 >>a.txt` });
    expect((await goal.land()).landed.notes.join()).toMatch(/outside.*the branch keeps.*b.txt/);
  });

  test('a new file that was marked with "git add -N" lands, and the index has it', async () => {
    const project = morning(FILES);
    const goal = await project.night({ work: 'echo n >new; git add -N new' });
    await goal.land();
    expect(project.sh('git show main:new; git status --porcelain')).toBe('n');
  });
});

describe('a reverted round goes, though a rebase has rewritten', () => {
  const UPSTREAM = `git switch -qc up; sed -i.x s/^1/up/ b.txt; rm *.x; ${COMMIT}; git switch -q main`;

  test('the commit that it landed as', async () => {
    const project = morning(FILES);
    project.sh(UPSTREAM);
    const goal = await project.night({ worktree: true, work: ['echo 10 >>a.txt', 'echo broken >>b.txt'] });
    await goal.land({ keep: true });
    project.sh('git rebase -q up');
    await goal.undo({ kind: 'revert', round: 2 });
    await goal.land();
    expect(project.sh('git diff --name-only up main; git status --porcelain')).toBe('a.txt');
  });

  test("the agent's commit", async () => {
    const project = morning(FILES);
    project.sh(UPSTREAM);
    const goal = await project.night({
      work: [`echo 10 >>a.txt; ${COMMIT}`, `echo broken >>b.txt; ${COMMIT}`],
    });
    await goal.undo({ kind: 'revert', round: 2 });
    project.sh('git rebase -q --autostash up');
    await goal.land();
    expect(project.sh('git diff --name-only up main; git status --porcelain')).toBe('a.txt');
  });
});

test.each([false, true])(
  "a secret file that stays in the agent's commits on the branch is named (worktree: %s)",
  async (worktree) => {
    const project = morning(FILES);
    const goal = await project.night({
      worktree,
      work: [`echo PIN=1 >.env; ${COMMIT}`, `rm .env; echo 10 >>a.txt; ${COMMIT}`],
    });
    const options = { keepCommits: worktree };
    const { warnings } = await goal.preview(options);
    expect(warnings).toEqual([expect.stringMatching(/commit \w{7} holds .env.*push/)]);
    expect((await goal.land(options)).landed.notes).toContain(warnings[0]);
  },
);

test.each([
  ['in a folder where the goal has a file', 'echo new >x', 'x/y'],
  ['where the goal has a folder', 'mkdir x; echo new >x/y', 'x'],
])('work from a worktree does not land over a file that is staged %s', async (_, work, path) => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work });
  project.write({ [path]: 'mine\n' });
  project.sh('git add -A');
  await expect(goal.land()).rejects.toThrow('has uncommitted work');
  expect(project.sh(`cat ${path}`)).toBe('mine');
});
