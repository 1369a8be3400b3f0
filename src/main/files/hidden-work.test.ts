import { existsSync } from 'node:fs';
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

  test('is not made again over a file that an editor has saved in its place', async () => {
    const project = morning(FILES);
    const goal = await project.night({ worktree: true, work: 'echo 10 >>a.txt' });
    await goal.land();
    project.sh(`mkdir '${goal.directory}'; echo mine >'${goal.directory}/b.txt'`);
    await expect(goal.reopen()).rejects.toThrow(/has files that are not the goal's/);
    expect(goal.sh('cat b.txt')).toBe('mine');
  });

  test.each([false, true])(
    'that a kill left half made is replaced only once it holds nothing saved since (remote: %s)',
    async (remote) => {
      const files = { ...FILES, '.gitignore': '.env\n', '.gitattributes': 'a.txt eol=crlf\n' };
      const project = morning(files, { remote });
      project.write({ '.env': 'KEY=1\n' });
      const goal = await project.night({ worktree: { copy: ['.env'] }, work: 'echo new >c.txt' });
      await project.app().removeWorktree({ id: goal.id, force: true });
      const { death } = project.restart(() => existsSync(`${goal.directory}/c.txt`));
      void goal.reopen();
      await death;
      goal.sh('echo mine >>b.txt; echo mine >idea.txt; echo KEY=2 >.env');
      await expect(project.restart().loop.resultOf(goal.id)).rejects.toThrow(
        "not the goal's: .env, b.txt, idea.txt.",
      );
      expect(goal.sh('tail -qn1 .env b.txt idea.txt')).toBe('KEY=2\nmine\nmine');

      goal.sh('rm b.txt idea.txt; echo KEY=1 >.env');
      await project.app().resumeGoal(goal.at());
      expect(goal.sh('cat .env c.txt; tail -n1 b.txt')).toBe('KEY=1\nnew\n9');
    },
  );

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
