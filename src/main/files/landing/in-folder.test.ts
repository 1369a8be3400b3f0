import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { changed, update } from '../../goals/record/record';
import { workspaceOf } from '../workspace';

const FILES = { 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n', 'b.txt': 'b\n', 'c.txt': 'c\n', 'old.txt': 'old\n' };
const LAST_COMMIT = 'git -c core.quotePath=false show --name-status --no-renames --format=%s';

test("it commits the goal's change as the person, and leaves their staged, unstaged and untracked work", async () => {
  const project = morning(FILES);
  project.sh(
    'echo staged >> b.txt; git add b.txt; echo unstaged >> b.txt; echo mine >> c.txt; echo notes > notes',
  );
  const theirs = project.sh('git status --porcelain; git diff; git diff --cached');
  const goal = await project.night({ work: 'echo 9 >> a.txt; git mv old.txt "né [w]*.txt"; echo x > ./-n' });
  expect(goal.view().actions).toMatchObject({ main: 'land' });
  expect(await goal.preview()).toMatchObject({ into: 'main', fileCount: 4, problem: null, warnings: [] });

  const { landed, actions } = await goal.land({ message: '#7 $(it) works\n\nWhy' });
  expect(project.sh(LAST_COMMIT)).toBe('#7 $(it) works\n\nA\t-n\nM\ta.txt\nA\tné [w]*.txt\nD\told.txt');
  expect(project.sh('git log -1 --format="%an %H"')).toBe(`Test ${landed.commit}`);
  expect(project.sh('git status --porcelain; git diff; git diff --cached')).toBe(theirs);
  expect(actions.offered).not.toContain('land');
  expect(await goal.land()).toMatchObject({ landed });
  expect(project.sh('git for-each-ref --format="%(refname)"; git fsck --no-dangling')).toBe(
    'refs/heads/main',
  );
});

test("a file that is left out leaves the branch and not the folder, though a rebase has rewritten the agent's commit", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt; echo x >> b.txt; git commit -qam Agent' });
  project.sh(
    'git switch -qc other HEAD^; sed -i s/1/one/ a.txt; git commit -qam One; git rebase -q other main',
  );
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('git diff --name-only other main; tail -1 a.txt')).toBe('b.txt\n9');
});

test("a file that the goal had untracked for a while is not taken for the person's ignored one", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'git rm -q --cached b.txt; echo b.txt > .gitignore' });
  await goal.land();
  await goal.undo({ kind: 'restore', round: 0 });
  await goal.reopen();
  await goal.goesOn(['agent', 'git add -A; git commit -qm Agent; echo 9 >> a.txt']);
  await goal.land();
  expect(project.sh('git show HEAD:b.txt')).toBe('b');
});

test('what a merge brings to a file that landed under a new name does not land with the next change', async () => {
  const project = morning(FILES);
  project.sh('git switch -qc theirs; echo theirs >> a.txt; git commit -qam Theirs; git switch -q main');
  const goal = await project.night({ worktree: true, work: 'git mv a.txt moved.txt; git commit -qm Agent' });
  await goal.land({ keep: true });
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q --no-edit theirs; echo more >> b.txt']);
  await goal.land();
  expect(project.sh('git show --name-only --format=')).toBe('b.txt');
});

test('work that was stashed comes back into the files with the landing, whatever their line ends', async () => {
  const project = morning(FILES);
  project.sh('git config core.autocrlf true');
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  project.sh('git stash -q');
  await goal.land();
  expect(project.sh('git status --porcelain; tail -1 a.txt')).toBe('9');
});

test('a committed file that is left out stays in the folder, and lands whole the next time', async () => {
  const project = morning(FILES);
  project.sh('git switch -qc theirs; sed -i s/1/one/ a.txt; git commit -qam One; git switch -q main');
  const goal = await project.night({
    work: 'git merge -q theirs; echo 9 >> a.txt; echo x >> b.txt; git commit -qam Agent',
  });
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('tail -1 a.txt; git show HEAD:a.txt | tail -1')).toBe('9\n8');
  await goal.reopen();
  await goal.goesOn(['agent', 'echo y >> b.txt']);
  await goal.land();
  expect(project.sh('git status --porcelain; git show HEAD:a.txt | tail -1')).toBe('9');
});

test('a renamed file gets the lines that the branch had gained under its old name', async () => {
  const project = morning(FILES);
  project.sh('git switch -qc theirs; echo 9 >> a.txt; git commit -qam Theirs; git switch -q main');
  const goal = await project.night({ work: 'mv a.txt moved.txt' });
  project.sh('git switch -q theirs');
  await goal.land();
  expect(project.sh('git status --porcelain; tail -1 moved.txt')).toBe('9');
});

test("the person's edits to other lines stay out of the commit, and those to the same lines are named", async () => {
  const project = morning({ ...FILES, 'b.txt': FILES['a.txt'], 'c.txt': FILES['a.txt'] });
  const top = (name: string) => `{ echo mine; cat ${name}; } >next; mv next ${name}`;
  project.sh(`${top('a.txt')}; git add a.txt; echo mine >> old.txt`);
  const goal = await project.night({
    work: 'for name in a b c old; do echo agent >> $name.txt; done',
    ends: 'paused',
  });
  await goal.goesOn(['person', top('b.txt')]);
  project.sh(top('c.txt'));
  const before = project.snapshot();

  await expect(goal.land()).rejects.toThrow(/^In old.txt, the goal's lines cannot be parted from your own/);
  expect(project.snapshot()).toBe(before);
  expect((await goal.preview()).warnings).toEqual([
    expect.stringMatching(/^c.txt changed after the goal left it/),
  ]);
  await goal.land({ with: ['old.txt'] });
  expect(project.sh('git show --format= -U0 | grep "^[-+][a-z]"')).toBe(
    '+agent\n+agent\n+agent\n+mine\n+agent',
  );
  expect(project.sh('git status --porcelain; git diff -U0 HEAD | grep "^[-+][a-z]"')).toBe(
    'M  a.txt\n M b.txt\n M c.txt\n+mine\n+mine\n+mine',
  );
});

test("the agent's commits stay, and a second landing after a reopening commits only what is new", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt; git commit -qam Half; echo 10 >> a.txt' });
  await goal.land();
  await goal.reopen('Also count to 11.');
  expect(goal.view().landed).toBeNull();
  await goal.goesOn(['agent', 'echo 11 >> a.txt']);
  await goal.land();
  expect(project.sh('git log --format=%s')).toBe('Also count to 11\nFix the parser\nHalf\nStart');
});

test("a ticked plan, a check's output and a neighbour's folder are left out, and it says so", async () => {
  const project = morning({ 'web/a.txt': 'a\n', 'api/b.txt': 'b\n' });
  project.write({ 'web/PLAN.md': '- [ ] One\n' });
  const work = 'echo "- [x] One" > PLAN.md; echo more >> a.txt; echo more >> ../api/b.txt';
  const goal = await project.night({ in: 'web', work, ends: 'paused' });
  await goal.goesOn(['check', 'echo 97 > coverage.txt']);
  const { landed } = await goal.land();
  expect(project.sh(LAST_COMMIT)).toBe('Fix the parser\n\nM\tweb/a.txt');
  expect(landed.notes.join('\n')).toMatch(/web\/coverage.txt.*\n.*web\/PLAN.md.*\n.*api\/b.txt/);
});

test('a stopped goal lands with a warning, in a repository with no commit yet, and is then marked done', async () => {
  const project = morning({ notes: 'mine\n' }, { setup: 'git init -qb main' });
  const goal = await project.night({ work: 'echo a > a.txt', ends: 'paused' });
  expect(goal.view().actions).toMatchObject({ main: 'resume', offered: expect.arrayContaining(['land']) });
  expect((await goal.preview()).warnings[0]).toMatch(/not complete/);
  expect(await goal.land()).toMatchObject({
    status: 'complete',
    evidence: { byPerson: true },
    landed: { branch: 'main' },
  });
  expect(project.sh('git ls-files; git status --porcelain')).toBe('a.txt\n?? notes');
});

test('each state of the repository that it cannot land in is named, and nothing changes', async () => {
  const project = morning(FILES);
  project.sh(
    'git checkout -qb other; echo x > b.txt; git commit -qam X; git checkout -q main; echo y > b.txt; git commit -qam Y',
  );
  const goal = await project.night({ work: 'echo new > new.txt' });
  for (const [into, refusal, back] of [
    ['git checkout -q --detach', /detached HEAD/, 'git checkout -q main'],
    ['git merge other || :', /middle of a merge/, 'git merge --abort'],
    ['git rebase other || :', /middle of a rebase/, 'git rebase --abort'],
    ['mv ~/.gitconfig ~/away', /user.name/, 'mv ~/away ~/.gitconfig'],
  ] as const) {
    project.sh(into);
    const before = project.snapshot();
    await expect(goal.land()).rejects.toThrow(refusal);
    expect(project.snapshot()).toBe(before);
    project.sh(back);
  }
  const other = await project.night({ work: ':', ends: 'never' });
  await expect(goal.land()).rejects.toThrow(/\(goal2\) is working in/);
  await expect(other.land()).rejects.toThrow(/Pause it first/);
});

test('a folder that is no repository offers no landing, and says why', async () => {
  const goal = await morning(FILES, { setup: ':' }).night({ work: 'echo 9 >> a.txt' });
  expect(goal.view().actions.offered).not.toContain('land');
  await expect(goal.land()).rejects.toThrow(/not in a git repository/);
});

test('what a hook fixes lands, and one that refuses is shown and keeps the typed message', async () => {
  const project = morning(FILES);
  project.hook('pre-commit', 'grep -q fixed a.txt || { echo fixed >> a.txt; exit 1; }');
  project.hook('commit-msg', 'test -f ~/allowed || { echo "No ticket"; exit 1; }; echo "Ticket: 7" >> "$1"');
  const goal = await project.night({ work: 'echo 9 >> a.txt; echo new > new.txt' });
  await expect(goal.land({ message: 'Mine\n\nWhy' })).rejects.toThrow(/hooks refused.*\nNo ticket/);
  expect(project.sh('git status --porcelain')).toBe(' M a.txt\n?? new.txt');
  expect(goal.view().landing.failure.kind).toBe('hook');
  project.sh('touch ~/allowed');
  await goal.land();
  expect(project.sh('git log -1 --format=%B; git status --porcelain; git show HEAD:a.txt | tail -1')).toBe(
    'Mine\n\nWhy\nTicket: 7\n\nfixed',
  );
});

test("a hook may add a file of its own, but not the person's work", async () => {
  const project = morning(FILES);
  project.hook('pre-commit', 'echo built > built.txt; git add -A');
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  project.sh('echo mine >> b.txt');
  await expect(goal.land()).rejects.toThrow(/A hook added your own work in b.txt/);
  expect(project.sh('git log --format=%s; git diff --cached')).toBe('Start');
  project.sh('git checkout -q b.txt; rm built.txt');
  await goal.land();
  expect(project.sh(`${LAST_COMMIT}; git status --porcelain`)).toBe(
    'Fix the parser\n\nM\ta.txt\nA\tbuilt.txt',
  );
});

test('a change inside a submodule waits for a commit there, and then lands as its new commit', async () => {
  const lib = 'git init -q ../lib; (cd ../lib; echo 1 > l.txt; git add .; git commit -qm L)';
  const add = 'git -c protocol.file.allow=always submodule -q add "$HOME/lib" lib';
  const project = morning(FILES, {
    setup: `${lib}; git init -qb main; ${add}; git add -A; git commit -qm Start`,
  });
  const goal = await project.night({ work: 'echo 2 >> lib/l.txt' });
  await expect(goal.land()).rejects.toThrow(/lib\/l.txt inside a submodule/);
  project.sh('git -C lib commit -qam Two');
  await goal.land();
  expect(project.sh(`${LAST_COMMIT}; git status --porcelain`)).toBe('Fix the parser\n\nM\tlib');
});

test('the same landing twice at once is one, and a different one is refused', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  const both = Promise.all([goal.land(), goal.land()]);
  await expect(goal.land({ message: 'Other' })).rejects.toThrow(/being landed already/);
  const [one, other] = await both;
  expect(one.landed).toEqual(other.landed);
  expect(project.sh('git rev-list --count HEAD')).toBe('2');
});

test("killed in a hook, or between the commit and the person's index, it lands once when run again", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt; echo new > new.txt' });
  project.sh('echo staged >> b.txt; git add b.txt');
  project.hook('pre-commit', ':');
  for (const command of ['hook', 'commit-tree', 'update-ref']) {
    const { death } = project.restart((args) => args.includes(command));
    void goal.land(command === 'hook' ? { message: 'As typed' } : {});
    await death;
  }
  project.restart();
  await goal.land();
  expect(project.sh('git log --format=%s; git status --porcelain')).toBe('As typed\nStart\nM  b.txt');
});

test('a new file that may hold secrets is neither committed nor pushed until it is named', async () => {
  const project = morning(FILES);
  await project.addOrigin();
  const goal = await project.night({ work: 'echo 9 >> a.txt; echo key > fixture.pem; echo key > .env' });
  expect((await goal.preview()).secrets).toEqual(['.env', 'fixture.pem']);
  const { landed } = await goal.land({ pr: true, with: ['fixture.pem'] });
  expect(landed.notes[0]).toMatch(/may hold secrets.*: \.env\.$/);
  expect(project.sh('git status --porcelain')).toBe('?? .env');
  expect(project.sh(`git -C ../ann/app.git diff --name-only main ${landed.branch}`)).toBe(
    'a.txt\nfixture.pem',
  );
});

test('a hook that outlives a killed Goalkeeper commits nothing', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  project.hook('pre-commit', 'echo ran >> ~/hook; until [ -f ~/go-on ]; do sleep 0.05; done');
  project.restart((args) => args.includes('hook'));
  void goal.land();
  await expect.poll(() => project.sh('cat ~/hook || :'), { timeout: 30_000 }).toBe('ran');
  project.restart();
  const again = goal.land();
  project.sh('(sleep 0.5; touch ~/go-on) >/dev/null 2>&1 &');
  await again;
  expect(project.sh('cat ~/hook; git log --format=%s; git status --porcelain')).toBe(
    'ran\nran\nFix the parser\nStart',
  );
});

test.each([
  [0, 1],
  [1, 0],
])('two goals that changed one file each land their own lines, in the order %i, %i', async (...order) => {
  const project = morning(FILES);
  const goals = [
    await project.night({ work: 'sed -i.x s/^1/one/ a.txt; rm *.x' }),
    await project.night({ work: 'echo 9 >> a.txt' }),
  ];
  for (const index of order) {
    await goals[index].land();
    expect(project.sh('git show --format= -U0 | grep "^+[^+]"')).toBe(['+one', '+9'][index]);
  }
  expect(project.sh('git status --porcelain')).toBe('');
});

test('where their lines meet, the other goal is named by its title, and the person is not blamed', async () => {
  const project = morning(FILES);
  const first = await project.night({ objective: 'Count on', work: 'echo 9 >> a.txt' });
  const guard = await project
    .app()
    .prover.checkpoints.inspect(
      workspaceOf(first.record(), project.app().link),
      first.record().files.history,
    );
  const review = {
    at: 0,
    round: 1,
    checks: [],
    guard,
    audit: null,
    verification: null,
    verdict: 'complete',
    note: '',
  };
  project.app().goals.commit(changed(update(first.record(), { proving: { review } })));
  const second = await project.night({ work: 'echo 10 >> a.txt' });
  await expect(second.land()).rejects.toThrow(/^"Count on" changed a.txt too.*from other uncommitted work/);
  await first.land();
  await second.land();
  expect(project.sh('git rev-list --count HEAD; git status --porcelain')).toBe('3');
});

test('a file that is left out, and that the person has committed, is said to stay on the branch', async () => {
  const project = morning({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const goal = await project.night({ work: 'echo 1 >>a.txt; echo 1 >>b.txt' });
  project.sh('git commit -qm Mine a.txt');
  const { landed } = await goal.land({ without: ['a.txt'] });
  expect(landed.notes.join()).toMatch(/the branch keeps what was committed.*a.txt/);
});

test.each([
  ['tracked', 'git add -f .env; git commit -qm Mine', ':'],
  ['ignored', ':', 'git add -f .env; git commit -qm Agent'],
])(
  "the person's %s file stays in the folder where it only leaves git, after a reset too",
  async (_, before, first) => {
    const project = morning({ ...FILES, '.gitignore': '.env\n', '.env': 'KEY=1\n' });
    project.sh(before);
    const goal = await project.night({ work: `${first}; git rm -q --cached .env; echo 9 >> a.txt` });
    project.sh('git reset -q');
    await goal.land();
    expect(project.sh('cat .env; git ls-files .env; git status --porcelain')).toBe('KEY=1');
  },
);

test('stashed work comes back where it puts a file in the place of a folder', async () => {
  const project = morning({ 'lib/inner/a.txt': 'a\n' });
  const goal = await project.night({ work: 'rm -r lib; echo file > lib' });
  project.sh('git add -A; git stash -q');
  await goal.land();
  expect(project.sh('git status --porcelain; cat lib')).toBe('file');
});

test.each([
  ['a landing', ':', ':'],
  ['the agent, and accepted by a landing', 'git commit -qam First', ':'],
  ['the agent, accepted and rebased', 'git commit -qam First', 'git rebase -qf --signoff HEAD~2'],
])('a file that is left out keeps what was committed by %s', async (_, commit, since) => {
  const project = morning(FILES);
  const goal = await project.night({ work: `echo first >> b.txt; ${commit}; echo x >> c.txt` });
  await goal.land();
  project.sh(since);
  await goal.reopen();
  await goal.goesOn(['agent', 'echo second >> b.txt; echo 9 >> a.txt; git commit -qam Second']);
  await goal.land({ without: ['b.txt'] });
  expect(project.sh('git show HEAD:b.txt; git status --porcelain')).toBe('b\nfirst\n M b.txt');
});

test("the person's uncommitted work that the agent's commit swept in is named", async () => {
  const project = morning(FILES);
  project.sh('echo mine >> b.txt; echo notes > notes; sed -i s/1/mine/ a.txt');
  const commit = 'git add -A; git commit -qm Agent';
  const goal = await project.night({
    work: [
      `echo 9 >> a.txt; echo x >> c.txt; ${commit}`,
      `echo 10 >> a.txt; ${commit}; echo 11 >> a.txt; ${commit}`,
    ],
  });
  const named = [expect.stringContaining("not the goal's, in a.txt, b.txt, notes. ")];
  expect((await goal.preview()).warnings).toEqual(named);
  expect((await goal.land()).landed.notes.slice(1)).toEqual(named);
});

test("what the person committed between two of the agent's commits is not called swept in", async () => {
  const goal = await morning(FILES).night({
    work: 'echo 9 >> a.txt; git commit -qam Agent; echo 10 >> a.txt',
    steps: [
      ['person', 'sed -i s/2/mine/ a.txt; git commit -qam Mine'],
      ['agent', 'echo 11 >> a.txt; git commit -qam Agent; echo x >> b.txt'],
    ],
  });
  expect((await goal.preview()).warnings).toEqual([]);
});

test('--with-my-edits deletes no reviewed file that another goal has renamed since', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n' });
  const first = await project.night({ work: 'echo 5 >>a.txt' });
  const second = await project.night({ work: 'mv a.txt b.txt' });
  await first.land({ withMyEdits: true });
  expect(project.sh('git show main:a.txt')).toBe('1\n2\n3\n4\n5');
  await second.land();
  expect(project.sh('git ls-tree --name-only main; git status --porcelain')).toBe('b.txt');
});
