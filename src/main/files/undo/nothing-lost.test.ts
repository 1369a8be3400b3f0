import { describe, expect, test, vi } from 'vitest';
import { COMMIT, guardedFolder, REPOSITORY } from '../../../../test/support/guarded-folder';
import { morning } from '../../../../test/support/morning';

const START = { kind: 'restore', round: 0 } as const;
const UNDO = { kind: 'undo' } as const;
const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const setLine = (line: number, text: string, file = 'code') =>
  `awk 'NR == ${line} { $0 = "${text}" } 1' ${file} >../next; cat ../next >${file}`;

test('a revert is refused where a later round has renamed its new file', async () => {
  const goal = await morning({ code: LINES }).night({
    work: ['seq 20 >new; echo 10 >>code', 'mv new newer'],
  });
  await expect(goal.undo({ kind: 'revert', round: 1 })).rejects.toThrow(
    'Later or merged work conflicts with it in newer.',
  );
});

test('a revert is refused where its line is in a renamed file, though the old name is back', async () => {
  const project = morning({ code: LINES });
  const goal = await project.night({ work: ['echo BAD >>code', 'mv code moved'] });
  project.sh('git checkout -q code');
  await expect(goal.undo({ kind: 'revert', round: 1 })).rejects.toThrow('conflicts with it in moved.');
});

test('a restore names the ignored file that stays in a moved folder', async () => {
  const project = morning({
    'src/code': LINES,
    'src/.env': 'A=1\n',
    '.env': 'B=1\n',
    '.gitignore': '.env\n',
  });
  const goal = await project.night({ work: 'mv src lib' });
  expect((await goal.undo(START)).kept).toEqual(['lib/.env']);
  expect(project.read('lib/.env')).toBe('A=1\n');
});

test('a revert is not refused for a file that has its old name again', async () => {
  const goal = await morning({ code: LINES }).night({
    work: ['mv code moved; echo new >new', 'mv moved code'],
  });
  expect((await goal.undo({ kind: 'revert', round: 1 })).files).toEqual([{ path: 'new', change: 'deleted' }]);
});

describe('a restore', () => {
  test('leaves a file that the person put in an ignored folder between two rounds', async () => {
    const goal = await morning({ code: LINES }).night({ worktree: true, work: 'echo data/ >.gitignore' });
    goal.sh('sleep 0.05; mkdir data; echo rows >data/app.db');
    await goal.reopen();
    await goal.goesOn(['agent', 'rm .gitignore; echo 10 >>code']);
    expect((await goal.undo(START)).files.map(({ path }) => path)).toEqual(['code']);
  });

  test("works where it leads to the very tree of the person's last commit, beside a filter", async () => {
    const project = morning({ '.gitattributes': '*.ipynb filter=strip\n', code: LINES });
    project.sh('git config filter.strip.clean "sed /OUTPUT/d"; echo OUTPUT >a.ipynb; git add a.ipynb');
    const goal = await project.night({ work: 'echo new >new' });
    project.sh('echo mine >>code; git commit -qam Mine');
    expect((await goal.undo(START)).files).toEqual([{ path: 'new', change: 'deleted' }]);
  });

  test("can be undone with the mode that the person gave the agent's file", async () => {
    const project = morning({ code: LINES });
    const goal = await project.night({ work: 'echo key >new' });
    project.sh('chmod 600 new');
    await goal.undo(START);
    await goal.undo(UNDO);
    expect(project.sh('stat -c %a new')).toBe('600');
  });

  test('leaves what the person made under an ignore rule of the goal, and so does its undo', async () => {
    const project = morning({ code: LINES });
    const goal = await project.night({ work: 'printf ".env\\ndata/\\n" >.gitignore' });
    project.write({ '.env': 'KEY=1\n', 'data/app.db': 'rows\n' });
    for (const undo of [START, UNDO, UNDO]) {
      expect((await goal.undo(undo)).files.map(({ path }) => path)).toEqual(['.gitignore']);
      expect(project.sh('cat .env data/app.db')).toBe('KEY=1\nrows');
    }
    expect(await goal.files()).toEqual([]);
  });

  test.each([false, true])(
    'gives back the bytes and the mode, whatever git makes of them (remote: %s)',
    async (remote) => {
      const files = {
        '.gitattributes': '*.ipynb filter=strip\ncrlf.txt text=auto\n',
        'a.ipynb': 'code\nOUTPUT\n',
        'crlf.txt': 'a\r\nb\r\n',
        'lf.txt': 'a\nb\n',
        private: 'mine\n',
      };
      const settings = 'git config filter.strip.clean "grep -v OUTPUT"; git config core.autocrlf true';
      const project = morning(files, {
        remote,
        setup: `chmod 600 private; git init -qb main; ${settings}; ${COMMIT} 2>/dev/null`,
      });
      const state = () => project.sh('cksum a.ipynb *.txt private; ls -l private | cut -c1-10');
      const before = state();
      const goal = await project.night({
        work: 'rm private; for file in a.ipynb *.txt private; do echo x >>$file; done',
      });
      const worked = state();
      expect(await goal.patch()).toMatch(/^ code\n\+x\n[^]*^ b\n\+x\n/m);
      await goal.undo(START);
      expect(state()).toBe(before);
      await goal.undo(UNDO);
      expect(state()).toBe(worked);
    },
  );

  test('on a full disk leaves each file old or new, and finishes when there is room', async () => {
    const project = morning({ code: LINES });
    project.write({ notes: 'mine\n' });
    const goal = await project.night({ work: 'echo x >>notes; echo x >>code' });
    const { shell } = project.app().link;
    const pipe = shell.pipe.bind(shell);
    const full = vi.spyOn(shell, 'pipe').mockImplementation(async (name, args, options) => {
      const result = await pipe(name, args, options);
      if (!args.includes('checkout-index')) return result;
      project.sh(`: >'${options.cwd}/0'`);
      return { ...result, exitCode: 1, stderr: 'error: unable to write file 0: No space left on device' };
    });
    await expect(goal.undo(START)).rejects.toThrow(/No space left.*when there is room/);
    expect(project.sh('tail -qn1 notes code; ls -A')).toBe('x\nx\n.git\ncode\nnotes');
    full.mockRestore();
    await project.app().loop.resultOf(goal.id);
    expect([project.sh('tail -qn1 notes code'), goal.view().warnings]).toEqual(['mine\n9', []]);
  });

  test("takes a moved folder's new name away, and leaves the empty one that it was moved into", async () => {
    const project = morning({ 'src/index': LINES, 'src/deep/er/index': 'deep\n' });
    project.sh('mkdir -p data/out; echo mine >data/notes');
    const goal = await project.night({ work: 'mv src data/out/lib; echo 10 >>data/out/lib/index' });
    await goal.undo(START);
    expect(project.sh('find data | sort')).toBe('data\ndata/notes\ndata/out');
  });

  test("leaves the person's empty folders that a folder's files were moved into", async () => {
    const project = morning({ 'src/index': LINES });
    project.sh('mkdir -p packages/core/src');
    const goal = await project.night({ work: 'mv src/* packages/core/src; rmdir src' });
    await goal.undo(START);
    expect(project.sh('find packages src -empty')).toBe('packages/core/src');
  });

  test('leaves a folder that was empty at the start', async () => {
    const project = morning({ code: LINES });
    project.sh('mkdir -p packages/new/logs');
    const goal = await project.night({
      in: 'packages/new',
      work: 'mkdir src; echo a >src/a; echo b >logs/b',
    });
    await goal.undo(START);
    expect(project.sh('find packages | sort')).toBe('packages\npackages/new\npackages/new/logs');
    await goal.undo(UNDO);
    expect(goal.sh('cat src/a logs/b')).toBe('a\nb');
  });

  test('leaves, and names, a file that the person saved while the model was thinking', async () => {
    const project = morning({ code: LINES });
    const goal = await project.night({ work: 'echo x >>code', ends: 'paused' });
    await goal.goesOn(['bystander', 'echo mine >notes']);
    expect(await goal.undo(START)).toMatchObject({ files: [{ path: 'code' }], kept: ['notes'] });
    expect(project.read('notes')).toBe('mine\n');
  });
});

describe('a discarded try', () => {
  async function trying(files = {}, terms = {}, setup = REPOSITORY) {
    const folder = guardedFolder({ code: LINES, other: LINES, ...files }, setup);
    const goal = await folder.begin(terms);
    const best = await goal.take();
    await goal.does('agent', setLine(1, 'try'));
    return { ...folder, goal, discard: () => goal.discard(best) };
  }

  test.each(['bystander', 'check'] as const)(
    'leaves what the person saved meanwhile, as a %s',
    async (who) => {
      const { sh, goal, discard } = await trying();
      await goal.does(who, `echo mine >notes; ${setLine(9, 'mine')}; echo mine >>other`);
      await discard();
      expect(sh('cat notes; sed -n "1p;9p" code; tail -n1 other')).toBe('mine\n1\nmine\nmine\n');
    },
  );

  test('leaves what was pulled meanwhile, also into the file that the try changed', async () => {
    const upstream = `git clone -q . ../up; cd ../up; ${setLine(9, 'up')}; echo up >>other; ${COMMIT}`;
    const { sh, goal, discard } = await trying({}, {}, `${REPOSITORY}; ${upstream}`);
    await goal.does('bystander', 'git pull -q --autostash --ff-only ../up 2>&1');
    await discard();
    expect([sh('git status --porcelain; sed -n "1p;9p" code'), await goal.changes()]).toEqual([
      '1\nup\n',
      [],
    ]);
  });

  test("leaves another branch's files, and the switch is reported", async () => {
    const branch = `git checkout -qb side HEAD~; echo side >side; ${COMMIT}; git checkout -q -`;
    const { sh, goal, discard } = await trying(
      {},
      {},
      `${REPOSITORY}; echo main >>other; ${COMMIT}; ${branch}`,
    );
    sh('git checkout -q side');
    const shift = { by: 'agent', writes: [], round: 1, at: 0 } as const;
    const { checkpoints, switchedTo } = await goal.checkpoints().take(goal.workspace, goal.history, shift);
    goal.history.checkpoints.push(...checkpoints);
    await discard();
    expect([switchedTo, sh('git status --porcelain')]).toEqual(['side', '']);
  });

  test.each(['data/', '/data/'])(
    'does not delete ignored data that it moved, and says so (%s)',
    async (rule) => {
      const { sh, goal, discard } = await trying({ '.gitignore': rule, 'data/only': 'copy\n', 'src/a': '' });
      await goal.does('agent', 'mv data src/data');
      await discard();
      expect(sh('cat src/data/only')).toBe('copy\n');
      expect(await goal.inspect()).toMatchObject({
        changedCount: 0,
        warnings: [expect.stringMatching(/data\/.*moved or deleted/)],
      });
    },
  );

  test('puts back a protected input that git ignores', async () => {
    const files = { '.gitignore': 'bench-data', 'bench-data/input': LINES };
    const { sh, goal, discard } = await trying(files, { protect: ['bench-data/**'] });
    await goal.does('agent', 'echo 1 >bench-data/input; echo 1 >bench-data/more');
    await discard();
    expect(sh('cat bench-data/*')).toBe(LINES);
  });
});

test.each([
  ['mv a.txt b.txt', 'mv b.txt c.txt', 'c.txt'],
  ['mv a.txt b.txt', 'mv b.txt a.txt', 'a.txt'],
  ['seq 20 30 >b.txt', 'mv b.txt a.txt; echo more >>a.txt', 'a.txt'],
])("a restore does not take the person's edit between %j and %j", async (work, later, name) => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n' });
  const steps = [
    ['person', 'echo mine >>b.txt'],
    ['agent', later],
  ];
  const goal = await project.night({ work, steps });
  await expect(goal.undo({ kind: 'restore', round: 0 })).rejects.toThrow(`outside the goal: ${name}`);
  expect(project.read(name)).toContain('mine');
});

test('nor an edit that the agent copied elsewhere before it deleted the file', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  const steps = [
    ['person', 'echo mine >>b.txt'],
    ['agent', 'cat b.txt >>a.txt; seq 100 >>a.txt'],
    ['agent', 'rm b.txt'],
  ];
  const goal = await project.night({ work: 'echo b >b.txt', steps });
  await expect(goal.undo({ kind: 'restore', round: 0 })).rejects.toThrow('outside the goal: a.txt');
});

test('a like line is no copy of an edit that the person had deleted by then', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  const steps = [
    ['person', 'echo "import os" >>b.txt'],
    ['person', 'rm b.txt'],
    ['agent', 'echo "import os" >c.txt'],
  ];
  const goal = await project.night({ work: 'echo b >b.txt', steps });
  await goal.undo({ kind: 'restore', round: 0 });
  expect(project.sh('ls')).toBe('a.txt');
});
