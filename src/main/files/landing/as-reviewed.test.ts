import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { changed } from '../../goals/record/record';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const FILES = { 'a.txt': LINES, 'auth.js': 'good\n', 'test/old.test.js': "test('old', () => {});\n" };
const COMMIT = 'git add -A; git commit -qm Agent';
const GAINED =
  'git -c core.quotePath=false diff --name-status --no-renames $(git rev-list --max-parents=0 main) main';

describe.each([
  ['in the folder', false],
  ['in a worktree', true],
])('%s', (_, worktree) => {
  test('a round that was reverted does not land, though the agent had committed it', async () => {
    const project = morning(FILES);
    const goal = await project.night({
      worktree,
      work: [`echo 10 >>a.txt; ${COMMIT}`, `echo broken >auth.js; ${COMMIT}`],
    });
    await goal.undo({ kind: 'revert', round: 2 });
    expect(await goal.files()).toEqual(['modified a.txt']);
    await goal.land();
    expect(project.sh(`${GAINED}; git status --porcelain`)).toBe('M\ta.txt');
  });

  test('nor does a file that was committed and then deleted', async () => {
    const project = morning(FILES);
    const goal = await project.night({
      worktree,
      work: `echo 10 >>a.txt; echo x >debug; ${COMMIT}; rm debug`,
    });
    await goal.land();
    expect(project.sh(`${GAINED}; git status --porcelain`)).toBe('M\ta.txt');
  });

  test('what goes after a landing is taken out by the next', async () => {
    const project = morning(FILES);
    const goal = await project.night({
      worktree,
      work: ['echo 10 >>a.txt; echo n >new', 'echo broken >auth.js'],
    });
    await goal.land({ keep: true });
    await goal.undo({ kind: 'revert', round: 2 });
    expect((await goal.preview()).files).toEqual([{ path: 'auth.js', change: 'modified' }]);
    await goal.land();
    await goal.reopen();
    await goal.goesOn(['agent', 'rm new']);
    await goal.land();
    expect(project.sh(`${GAINED}; git status --porcelain; git rev-list --count main`)).toBe('M\ta.txt\n4');
  });

  test('a folder that became a link, files that git no longer tracks, and any name land', async () => {
    const project = morning({ ...FILES, 'docs/a.md': 'a\n', 'dist/a.js': 'built\n' });
    const work = `mv docs manual; ln -s manual docs; git rm -rq --cached dist; echo dist >.gitignore; echo x >"$(printf 'caf\\351')"`;
    const goal = await project.night({ worktree, work });
    await goal.land({ keep: true });
    expect(project.sh('git ls-tree -r --name-only main; git status --porcelain').split('\n')).toEqual([
      '.gitignore',
      'a.txt',
      'auth.js',
      String.raw`"caf\351"`,
      'docs',
      'manual/a.md',
      'test/old.test.js',
    ]);
    expect(goal.sh('cat dist/a.js')).toBe('built');
  });

  test('a name that changes only in case lands, where git is told to ignore case', async () => {
    const project = morning({ 'button.ts': 'b\n' });
    project.sh('git config core.ignoreCase true');
    const goal = await project.night({ worktree, work: 'mv button.ts Button.ts' });
    expect(await goal.files()).toEqual(['renamed Button.ts']);
    await goal.land();
    expect(project.sh('git ls-tree --name-only main')).toBe('Button.ts');
  });

  test('a commit that the agent merged is not its work, nor held against it', async () => {
    const project = morning(FILES);
    project.sh(
      `git checkout -qb up; git rm -q test/old.test.js; sed -i.x s/^1/up/ a.txt; rm *.x; git commit -qam Up; git checkout -q main`,
    );
    const goal = await project.night({
      worktree,
      protect: ['test'],
      work: `echo 10 >>a.txt; ${COMMIT}; git merge -q --no-edit up`,
    });
    expect(await goal.patch()).not.toMatch(/old.test|^[-+]up/m);
    expect((await goal.inspect()).findings).toEqual([]);
  });

  test('a key that was committed and deleted again is not pushed', async () => {
    const project = morning(FILES);
    await project.addOrigin();
    const goal = await project.night({
      worktree,
      work: [`echo KEY=1 >.env; ${COMMIT}`, `rm .env; echo 10 >>a.txt; ${COMMIT}`],
    });
    await goal.land({ pr: true });
    expect(project.sh('git -C ../ann/app.git rev-list --all --objects')).not.toContain('.env');
  });

  test("the person's files that the agent no longer ignores are not shown, committed or pushed", async () => {
    const project = morning({
      ...FILES,
      '.gitignore': 'data/\nlocal_settings.py\n',
      'data/rows': 'r\n',
      'local_settings.py': 'mine\n',
    });
    await project.addOrigin();
    const goal = await project.night({
      worktree: worktree && { copy: ['data/**', 'local_settings.py'] },
      work: `echo '*.pyc' >.gitignore; ${COMMIT}`,
    });
    expect(await goal.files()).toEqual(['modified .gitignore']);
    await goal.land({ pr: true, keep: true });
    expect(project.sh('git -C ../ann/app.git rev-list --all --objects')).not.toMatch(/rows|local_settings/);
    await goal.reopen();
    await goal.goesOn();
    project.sh('git checkout -q -- .');
    await goal.land();
    expect(project.sh(`${GAINED}; cat data/rows local_settings.py`)).toBe('M\t.gitignore\nr\nmine');
  });
});

describe('after a conflict', () => {
  test.each([
    [
      'a rename',
      'git show MERGE_HEAD:002.sql >002.sql; git show HEAD:002.sql >003.sql',
      'added 003.sql',
      'people\norders',
    ],
    ['a deletion', 'git show MERGE_HEAD:002.sql >002.sql; echo 10 >>a.txt', 'modified a.txt', 'people'],
    ['both sides', 'echo both >002.sql', 'modified 002.sql', 'both'],
  ])(
    'that the agent resolves by %s, the change is against the new base, and lands',
    async (_, resolution, file, landed) => {
      const project = morning(FILES);
      const goal = await project.night({ worktree: true, work: 'echo orders >002.sql' });
      project.sh(`echo people >002.sql; echo theirs >auth.js; ${COMMIT}`);
      await expect(goal.land()).rejects.toThrow('conflicts with main in 002.sql');
      await goal.resolve();
      await goal.goesOn(['agent', resolution]);
      expect(await goal.files()).toEqual([file]);
      project.write({ '../goal.patch': await goal.patch() });
      project.sh('git apply --check ../goal.patch');
      expect(await goal.preview()).toMatchObject({ problem: null, warnings: [] });
      expect((await goal.land()).worktree.removed).toBe(true);
      expect(project.sh('cat *.sql; git branch')).toBe(`${landed}\n* main`);
    },
  );
});

describe('a worktree', () => {
  test('whose check needs a file that git ignores does not land, and keeps the file', async () => {
    const project = morning({ ...FILES, '.gitignore': 'lib/\n' });
    const work = 'mkdir -p src/lib; echo true >src/lib/util.sh; echo 10 >>a.txt';
    const goal = await project.night({ worktree: true, check: 'sh src/lib/util.sh', work });
    await expect(goal.land()).rejects.toThrow(/git ignores it: src\/lib\//);
    expect((await goal.land({ with: ['src/lib/util.sh'] })).worktree.removed).toBe(true);
    expect(project.read('src/lib/util.sh')).toBe('true\n');
  });

  test.each(['idea.txt', 'scratch.log'])(
    'stays where the person saves %s in it while the checks run',
    async (name) => {
      const project = morning({ ...FILES, '.gitignore': '*.log\n' });
      // A trial would repoint the full path.
      const check = `cd; echo mine >data/worktrees/goal1/${name}`;
      const goal = await project.night({ worktree: true, check, work: 'echo 10 >>a.txt' });
      expect((await goal.land()).landed.notes).toEqual([expect.stringContaining(name)]);
      expect(goal.sh(`cat ${name}`)).toBe('mine');
    },
  );

  test('goes with what a set-up and a build made', async () => {
    const project = morning({ ...FILES, '.gitignore': 'node_modules\ndist\n.env\n' });
    const work = 'mkdir dist node_modules; touch dist/a node_modules/a; echo 10 >>a.txt';
    const goal = await project.night({ worktree: { setup: 'touch .env' }, work });
    expect((await goal.land()).landed.notes).toEqual([]);
    expect(existsSync(goal.directory)).toBe(false);
  });

  test("does not land over a notebook's outputs, which git does not see", async () => {
    const project = morning({ '.gitattributes': '*.ipynb filter=strip\n', 'a.ipynb': 'code\n' });
    project.sh('git config filter.strip.clean "grep -v OUTPUT"; echo OUTPUT >>a.ipynb; git add a.ipynb');
    const goal = await project.night({ worktree: true, work: 'echo more >>a.ipynb' });
    await expect(goal.land()).rejects.toThrow(/a.ipynb.*A filter hides/);
    expect(project.read('a.ipynb')).toBe('code\nOUTPUT\n');
  });
});

describe('in the folder', () => {
  test.each([
    [{ withMyEdits: true }, 'M\ta.txt\nA\tnotes.txt'],
    [{ without: ['notes.txt'] }, 'M\ta.txt\n?? notes.txt'],
  ])('a file that was saved while the model thought waits for a word: %j', async (word, outcome) => {
    const project = morning(FILES);
    const goal = await project.night({ work: 'echo 10 >>a.txt', ends: 'paused' });
    await goal.goesOn(['bystander', 'echo mine >notes.txt']);
    expect(await goal.files()).toEqual(['modified a.txt', 'added notes.txt?']);
    await expect(goal.land()).rejects.toThrow(/^notes.txt changed while none/);
    await goal.land(word);
    expect(project.sh(`${GAINED}; git status --porcelain`)).toBe(outcome);
  });

  test('with nothing left to commit, it names the commit that holds the work', async () => {
    const project = morning(FILES);
    const goal = await project.night({ work: `echo 10 >>a.txt; ${COMMIT}` });
    const commit = project.sh('git rev-parse HEAD; git commit -q --allow-empty -m Later');
    expect((await goal.land({ message: 'Mine' })).landed).toMatchObject({
      commit,
      notes: [expect.stringContaining('message was not used')],
    });
  });

  test('work that is stashed lands whole, and once', async () => {
    const project = morning(FILES);
    const goal = await project.night({ work: 'echo 10 >>a.txt; echo n >new' });
    project.sh('git stash -q');
    await goal.land();
    project.sh('git stash pop -q');
    await goal.land();
    expect(project.sh(`${GAINED}; git status --porcelain; git rev-list --count main`)).toBe(
      'M\ta.txt\nA\tnew\n2',
    );
  });

  test('a restore is refused, and a second goal waits, while a landing is in a hook', async () => {
    const project = morning(FILES);
    const goal = await project.night({ work: 'echo 10 >>a.txt' });
    project.hook('pre-commit', 'touch ~/in-hook; until [ -f ~/go-on ]; do sleep 0.05; done');
    const landing = goal.land();
    await expect.poll(() => existsSync(`${project.home}/in-hook`), { timeout: 30_000 }).toBe(true);
    await expect(goal.undo({ kind: 'restore', round: 0 })).rejects.toThrow('being landed');
    expect(project.whyQueued()).toMatch(/which is being landed/);
    project.sh('touch ~/go-on');
    expect((await landing).landed.commit).toBe(project.sh('git rev-parse HEAD'));
    expect(project.whyQueued()).toBeNull();
  });

  test('a goal that is reopened has not landed, whatever the clock says', async () => {
    const project = morning(FILES);
    const goal = await project.night({ work: 'echo 10 >>a.txt' });
    await goal.land();
    const [landing] = goal.record().landings;
    project
      .app()
      .goals.commit(changed({ ...goal.record(), landings: [{ ...landing, at: Date.now() + 3_600_000 }] }));
    await goal.reopen();
    await goal.goesOn(['agent', 'echo 11 >>a.txt']);
    expect(goal.view()).toMatchObject({ landed: null, actions: { main: 'land' } });
  });

  test('a cherry-pick under way is named, where refs are files or a table', async () => {
    const init = 'git init -qb main --ref-format=reftable 2>/dev/null || git init -qb main';
    const sides =
      'git checkout -qb side; echo x >auth.js; git commit -qam X; git checkout -q main; echo y >auth.js; git commit -qam Y';
    const project = morning(FILES, { setup: `${init}; ${COMMIT}; ${sides}` });
    const goal = await project.night({ work: 'echo n >new' });
    project.sh('git cherry-pick side >/dev/null 2>&1 || git add auth.js');
    await expect(goal.land()).rejects.toThrow('middle of a cherry-pick');
  });

  test('a file too large to store lands from the folder, and the store then holds little', async () => {
    const project = morning(FILES, {
      setup: `head -c 3000000 /dev/urandom >assets; git init -qb main; ${COMMIT}`,
    });
    const goal = await project.night({ work: 'head -c 22000000 /dev/zero >model.bin; echo 10 >>a.txt' });
    await goal.land();
    project.sh('git gc -q --prune=now');
    expect(project.sh('git cat-file -s main:model.bin; git status --porcelain')).toBe('22000000');
    expect(parseInt(project.sh('du -sk ../data/goals/goal1'))).toBeLessThan(300);
    project.restart();
    expect(await goal.patch()).toContain('+10');
  });
});

test('landed work goes out again when its round is reverted, though a later round changed that file too', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n9\n' });
  const goal = await project.night({ work: ['sed -i 1s/1/bad/ a.txt', 'echo good >>a.txt'] });
  await goal.land();
  await goal.undo({ kind: 'revert', round: 1 });
  expect(goal.view().landed).toBeNull();
  await goal.land();
  expect(project.sh('git grep -hv [0-9] main')).toBe('good');
});
