import { existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { trialOf } from '../../../../test/support/trial';
import { sweepLocalTrials, UNUSED_MS } from './folder';

const COMMIT = 'git init -qb main && git add -A && git commit -qm Start';
const MACHINES = [
  { where: 'here', remote: false },
  { where: 'on a server', remote: true },
];

test.each(MACHINES)(
  "$where, each tree runs alone, and no write reaches the person's files",
  async ({ remote }) => {
    const project = morning(
      {
        'a.txt': 'old\n',
        '.gitignore': 'data\nnode_modules\ndist\nshared\n.env\n',
        'data/dev.db': 'rows\n',
        'node_modules/x/i.js': '',
        'dist/a.txt': 'stale\n',
      },
      {
        remote,
        setup: `${COMMIT}; git tag v1; mkdir ../out; echo far > ../out/f; ln -s ../out shared; echo "DB=$PWD/data" > .env`,
      },
    );
    const goal = await project.night({ work: 'echo new > a.txt; mkdir pkg; echo new > pkg/b.txt' });
    const before = project.snapshot();
    const trial = await trialOf(project, goal);
    const look = 'cat a.txt data/dev.db shared/f; ls; git describe --tags; git status --porcelain';
    const atStart = 'old\nrows\nfar\na.txt\ndata\nnode_modules\nshared\nv1';
    expect(await trial.run(look)).toBe(atStart);
    expect(await trial.run('cat .env')).toBe(`DB=${trial.directory}/data`);
    await trial.showResult();
    expect(await trial.run('cat a.txt pkg/b.txt')).toBe('new\nnew');
    await trial.run(`echo more | tee -a '${project.root}/data/dev.db' ~/my\\ project/a.txt shared/f node_modules/x/i.js
    mkdir -p dist pkg/__pycache__; touch dist/a left pkg/__pycache__/b.pyc; git commit -qam Mine; git tag v2; git config a.b c`);
    expect(await trial.run('cat data/dev.db')).toBe('rows\nmore');
    await trial.showStart();
    expect(await trial.run(look)).toBe(atStart);
    expect(
      project.sh(
        'cat data/dev.db shared/f node_modules/x/i.js; git worktree list | wc -l | tr -d " "; git config a.b || :',
      ),
    ).toBe('rows\nfar\n1');
    expect(project.snapshot()).toBe(before);
  },
);

test.each(MACHINES)(
  '$where, a second trial keeps the dependencies, unless either side has changed them',
  async ({ remote }) => {
    const project = morning({ '.gitignore': 'node_modules\n', 'node_modules/x/i.js': '1\n' }, { remote });
    const goal = await project.night({ work: 'touch a' });
    // No copy is made of a cache, so one that stays shows that none was made.
    await (await trialOf(project, goal)).run('mkdir node_modules/.cache; echo kept > node_modules/.cache/c');
    expect(
      await (await trialOf(project, goal)).run('cat node_modules/.cache/c; rm node_modules/x/i.js'),
    ).toBe('kept');
    expect(await (await trialOf(project, goal)).run('cat node_modules/x/i.js')).toBe('1');
    project.sh('echo 2 > node_modules/x/i.js');
    expect(await (await trialOf(project, goal)).run('cat node_modules/x/i.js')).toBe('2');
  },
);

test.each([
  ['no repository', ':'],
  ['no commit', 'git init -q'],
])('it works with %s', async (_, setup) => {
  const project = morning(
    { 'a.txt': 'old\n', '.gitignore': 'node_modules\n', 'node_modules/i.js': 'dep\n' },
    { setup: `chmod 600 a.txt; ${setup}` },
  );
  const trial = await trialOf(project, await project.night({ work: 'echo new > a.txt; touch b.txt' }));
  expect(await trial.run('cat a.txt node_modules/i.js; ls -A | grep -v git')).toBe(
    'old\ndep\na.txt\nnode_modules',
  );
  await trial.showResult();
  expect(await trial.run('cat a.txt; ls b.txt')).toBe('new\nb.txt');
});

test('it has the submodules at their commits, and as much as a sparse checkout has', async () => {
  const project = morning(
    { 'in/a': 'a\n', 'out/b': 'b\n', 'out/c': 'c\n' },
    {
      setup: `git init -q ../lib; (cd ../lib; echo one > l; git add l; git commit -qm One); ${COMMIT}
        git -c protocol.file.allow=always submodule -q add ../lib in/lib; git commit -qm Lib; git sparse-checkout set in`,
    },
  );
  const work = 'mkdir out; echo changed > out/b; cd in/lib; echo two > l; git commit -qam Two';
  const trial = await trialOf(project, await project.night({ work }));
  expect(await trial.run('cat in/lib/l out/*; touch in/lib/left')).toBe('one\nb');
  await trial.showResult();
  expect(await trial.run('cat in/lib/* out/*')).toBe('two\nchanged');
});

test('a filter gives the files their content, as LFS does, and one that fails makes it void', async () => {
  const project = morning(
    { '.gitattributes': '*.bin filter=big\n', 'a.bin': 'abc\n' },
    {
      setup: `git init -q; git config filter.big.clean 'tr a-z A-Z'; git config filter.big.smudge 'tr A-Z a-z'; ${COMMIT}`,
    },
  );
  const trial = await trialOf(project, await project.night({ work: 'echo def > a.bin' }));
  expect(await trial.run('cat a.bin')).toBe('abc');
  project.sh('git config filter.big.smudge false; git config filter.big.required true');
  await expect(trial.showResult()).rejects.toThrow('Git could not write out the files');
});

test("it gets no build of the goal's, and keeps only Cargo's from one run to the next", async () => {
  const built = { 'target/app': '', 'lib/a.js': '', 'src/a.o': '', 'settings.local': '' };
  const project = morning({
    '.gitignore': 'target\nlib\n*.o\n*.local\n',
    'Cargo.toml': '',
    'src/a': '',
    ...built,
  });
  const trial = await trialOf(project, await project.night({ work: 'echo 1 > src/a' }));
  const list = 'find * -type f | LC_ALL=C sort | xargs';
  expect(await trial.run(list)).toBe('Cargo.toml settings.local src/a');
  await trial.run('mkdir target lib; touch target/own lib/a.js src/a.o');
  await trial.showResult();
  expect(await trial.run(list)).toBe('Cargo.toml settings.local src/a target/own');
});

test('the next trial mends whatever a kill left', async () => {
  const project = morning({ 'a.txt': 'a\n', '.gitignore': 'node_modules\n', 'node_modules/i.js': 'dep\n' });
  const goal = await project.night({ work: 'touch b' });
  await (
    await trialOf(project, goal)
  ).run(
    'for index in ../indexes/*; do touch "$index.lock"; done; printf { > ../copies.json; : > a.txt; : > node_modules/i.js; rm .git/HEAD',
  );
  expect(
    await (await trialOf(project, goal)).run('cat a.txt node_modules/i.js; git status --porcelain'),
  ).toBe('a\ndep');
});

test('its folder goes when the goal lands, or has lain unused', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  const goals = [
    await project.night({ worktree: true, work: 'touch b' }),
    await project.night({ worktree: true, work: 'touch c' }),
  ];
  const homes = [];
  for (const goal of goals) homes.push(join((await trialOf(project, goal)).directory, '..'));
  const longAgo = new Date(Date.now() - UNUSED_MS - 60_000);
  utimesSync(join(homes[0], 'used'), longAgo, longAgo);
  await sweepLocalTrials(project.app().folder, project.app().log);
  expect(homes.map((home) => existsSync(home))).toEqual([false, true]);
  await goals[1].land();
  expect(existsSync(homes[1])).toBe(false);
});

test("landing refuses work that needs an ignored file of the agent's, and names it", async () => {
  const project = morning({ '.gitignore': 'lib/\ndist/\n', 'src/a': '' });
  const work = 'mkdir src/lib dist; echo : > src/lib/util.sh; touch dist/a; echo . src/lib/util.sh > run.sh';
  const goal = await project.night({ worktree: true, check: 'sh run.sh', work });
  await expect(goal.land()).rejects.toThrow(/src\/lib\/.*began without the build output in dist\//);
  expect(goal.sh('cat src/lib/util.sh')).toBe(':');
});

test('landing refuses a void trial, and without the checks it still runs the hooks', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  project.hook('pre-commit', 'echo hooked >> a.txt; git add a.txt');
  const goal = await project.night({
    worktree: true,
    check: 'sh run.sh',
    work: 'echo 1 >> a.txt; echo "cat $PWD/a.txt" > run.sh',
  });
  await expect(goal.land()).rejects.toThrow(
    /cannot be tried. The full path of the goal's worktree is written in run.sh.*--no-checks/,
  );
  await goal.land({ checks: false });
  expect(project.sh('git show HEAD:a.txt; git fsck --no-dangling')).toBe('a\n1\nhooked');
});
