import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { onItsBranch } from '../../control/reports';

const FILES = { 'a.txt': 'a\n', 'b.txt': 'b\n', 'c.txt': 'c\n', '.gitignore': 'deps\n' };
const LEFT_BEHIND = 'git for-each-ref --format="%(refname)"; git worktree list | wc -l | tr -d " "';
const NOTHING = 'refs/heads/main\n1';

test("on a server, it checks the merged result, merges, cleans up, and leaves the person's work", async () => {
  const project = morning(FILES, { remote: true });
  await project.addOrigin();
  const goal = await project.night({
    worktree: { setup: 'cat b.txt > deps; echo made > made.txt' },
    check: 'cat a.txt deps > ~/checked',
    work: 'echo 1 >> a.txt; git commit -qam Half; echo 2 >> a.txt',
  });
  project.sh(
    'echo theirs > b.txt; git commit -qam Theirs; echo staged >> c.txt; git add c.txt; echo x > notes',
  );
  const { landed, worktree } = await goal.land();
  expect(project.sh('cat ~/checked')).toBe('a\n1\n2\ntheirs');
  expect(project.sh('git log --format=%s')).toBe('Fix the parser\nTheirs\nStart');
  expect(project.sh('git rev-parse HEAD; git status --porcelain')).toBe(
    `${landed.commit}\nM  c.txt\n?? notes`,
  );
  expect(worktree.removed).toBe(true);
  expect(project.sh('git -C ../ann/app.git log --format=%s main; git remote remove origin')).toBe('Start');
  expect(project.sh(LEFT_BEHIND)).toBe(NOTHING);
});

test('a conflict changes nothing, and once the agent has resolved it the goal lands', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo agent > a.txt', protect: ['b.txt'] });
  project.sh('echo person > a.txt; echo person > b.txt; git commit -qam Theirs');
  const before = project.snapshot() + goal.sh('git status --porcelain');
  await expect(goal.land()).rejects.toThrow(/conflicts with main in a.txt/);
  expect(project.snapshot() + goal.sh('git status --porcelain')).toBe(before);

  const reopened = await goal.resolve();
  expect(reopened).toMatchObject({ status: 'active', landing: null });
  expect(reopened.criteria.at(-1).text).toMatch(/resolve the merge conflicts in a.txt/);
  await goal.goesOn(['person', ':']);
  await expect(goal.land()).rejects.toThrow(/Conflict markers are still in a.txt/);
  await goal.reopen('Finish it.');
  await goal.goesOn(['agent', 'echo both > a.txt']);
  await goal.land();
  expect(project.sh('cat a.txt b.txt; git status --porcelain')).toBe('both\nperson');
  expect(project.sh(LEFT_BEHIND)).toBe(NOTHING);
});

test('a check that fails only on the merged result changes nothing, and the agent is shown its output', async () => {
  const project = morning(FILES);
  const check = 'test -f deps/tool && ! grep broken b.txt';
  const goal = await project.night({
    worktree: true,
    check,
    work: 'mkdir deps; touch deps/tool; echo 1 >> a.txt',
  });
  project.sh('echo broken > b.txt; git commit -qam Theirs');
  const before = project.snapshot();
  await expect(goal.land()).rejects.toThrow(/failed with exit code 1 on the work merged with main.\nbroken/);
  expect(project.snapshot()).toBe(before);
  await goal.resolve();
  expect(goal.record().progress.news[0].text).toContain('broken');
  await goal.goesOn(['person', ':'], ['agent', 'echo fixed > b.txt']);
  expect((await goal.land()).landed.notes.join()).not.toContain('nowhere else');
  expect(project.sh('cat a.txt b.txt')).toBe('a\n1\nfixed');
});

const BUILD = 'mkdir -p reports; cat a.txt | tee a.d.ts >reports/log';
const BUILT = ['check', BUILD];
const building = (steps, ground = {}) =>
  morning({ ...FILES, '.gitignore': 'reports/\n*.d.ts\n' }, ground).night({
    worktree: true,
    check: BUILD,
    work: 'echo 1 >>a.txt',
    steps,
  });

test.each([
  ['a check', [BUILT], {}],
  ['the agent', [['agent', BUILD], BUILT], {}],
  ['a check on a server', [BUILT], { remote: true }],
])(
  'the worktree goes with ignored files that %s built, and the trial built again',
  async (_, steps, ground) => {
    const goal = await building(steps, ground);
    await goal.land();
    expect(existsSync(goal.directory)).toBe(false);
  },
);

test.each([
  [
    'a later round changed a tracked file',
    [BUILT, ['person', 'echo mine >reports/notes'], ['agent', 'echo 2 >>b.txt']],
  ],
  ['a turn wrote there and nowhere else', [BUILT, ['agent', 'echo found >reports/notes'], BUILT]],
  ['the person edited what a check wrote', [BUILT, ['person', 'echo mine >>reports/log'], ['check', ':']]],
  [
    'it came while the checks ran',
    [
      ['check', `${BUILD}; echo mine >reports/notes`],
      ['agent', 'echo 2 >>b.txt'],
    ],
  ],
  ['the trial only has a copy', [['person', 'mkdir reports; echo mine >reports/notes']]],
])('the worktree stays with an ignored file that no build makes, if %s', async (_, steps) => {
  const goal = await building(steps);
  expect((await goal.land()).landed.notes.join()).toContain('nowhere else: reports/.');
  expect(existsSync(goal.directory)).toBe(true);
});

test("of the new files that came while the checks ran, only those go that the trial's checks wrote too", async () => {
  const check = 'echo $$ >result.txt';
  const landed = async (script) => {
    const steps = [['check', script]];
    const goal = await morning(FILES).night({ worktree: true, check, work: 'echo 1 >>a.txt', steps });
    return [(await goal.land()).landed.notes.join(), existsSync(goal.directory)];
  };
  expect(await landed(check)).toEqual([expect.not.stringContaining('stays'), false]);
  expect(await landed(`${check}; echo mine >notes.txt`)).toEqual([
    expect.stringContaining('nowhere else: notes.txt.'),
    true,
  ]);
});

test('a copy in an earlier trial does not count as built again', async () => {
  const project = morning({ ...FILES, '.gitignore': '*.local\n' });
  const steps = [['person', 'mkdir conf; echo mine >conf/my.local']];
  const goal = await project.night({ worktree: true, check: 'false', work: 'echo 1 >>a.txt', steps });
  await expect(goal.land()).rejects.toThrow('failed');
  await goal.reopen();
  await goal.goesOn(['agent', 'echo conf/ >>.gitignore']);
  expect((await goal.land({ checks: false })).landed.notes.join()).toContain('nowhere else: conf/.');
});

test("nor does the branch's file of the same name", async () => {
  const project = morning(FILES);
  const steps = [['check', 'echo mine >notes.txt']];
  const goal = await project.night({ worktree: true, check: 'true', work: 'echo 1 >>a.txt', steps });
  project.sh('echo theirs >notes.txt; git add notes.txt; git commit -qm Theirs');
  expect((await goal.land()).landed.notes.join()).toContain('nowhere else: notes.txt.');
});

test.each([
  ['in the folder', false, ':'],
  [
    'in a worktree that the person has merged',
    true,
    'git merge -q "$(git branch --list "goal/*" --format="%(refname)")"',
  ],
])('work that the branch has already is checked there too, %s', async (_, worktree, merge) => {
  const project = morning(FILES);
  const work = 'echo 1 >> a.txt; git commit -qam Work';
  const goal = await project.night({ worktree, check: '! grep broken b.txt', work });
  project.sh(`${merge}; echo broken > b.txt; git commit -qam Theirs`);
  const before = project.snapshot();
  await expect(goal.land()).rejects.toThrow('failed with exit code 1 on main, which has the work already.');
  expect([project.snapshot(), goal.view().landed]).toEqual([before, null]);
  project.sh('echo mended > b.txt; git commit -qam Mended');
  expect((await goal.land()).landed.notes.join()).toContain('nothing was committed');
});

test('it names a file that the person has changed in their checkout, and keeps a worktree that holds their work', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo 1 >> a.txt; echo new > new.txt' });
  project.sh('git config merge.autoStash true; echo mine >> a.txt; echo mine > new.txt');
  const before = project.snapshot();
  await expect(goal.land()).rejects.toThrow(/changed a.txt, new.txt, where/);
  expect(project.snapshot()).toBe(before);
  project.sh('git checkout -q a.txt; rm new.txt');
  goal.sh('echo idea > idea.txt');
  const { landed, worktree } = await goal.land();
  expect(landed.notes).toEqual([expect.stringMatching(/worktree stays.*idea.txt/)]);
  expect(worktree.removed).toBe(false);
  expect(project.sh('git status --porcelain; git ls-files')).not.toContain('idea');
});

test.each(['git checkout -qb side', 'git checkout -q --detach'])(
  'landing follows an agent that ran %s',
  async (leave) => {
    const project = morning(FILES);
    const work = `git commit -q --allow-empty -m Abandoned; ${leave} HEAD~; echo 1 >> a.txt; git commit -qam Side; echo 2 >> b.txt`;
    const goal = await project.night({ worktree: true, work });
    expect((await onItsBranch(project.app().parts, goal.record())).worktree.branch).toMatch(
      /^(side|detached at)/,
    );
    const { landed } = await goal.land({ keepCommits: true });
    expect(project.sh('git log --format=%s')).toBe('Fix the parser\nSide\nStart');
    expect(landed.notes).toEqual([expect.stringMatching(/branch goal\/fix-the-parser-goal1 stays/)]);
    expect(project.sh('git fsck --no-reflogs --unreachable | grep commit || :')).toBe('');

    await goal.reopen();
    expect(goal.sh('git log -1 --format=%s; git log -1 --format=%s goal/fix-the-parser-goal1')).toBe(
      'Fix the parser\nAbandoned',
    );
  },
);

test.each([
  { order: [0, 1], history: 'Second\nFirst\nStart' },
  { order: [1, 0], history: 'Second\nFirst\nStart' },
])(
  'a goal that follows another starts from its result, and they land in the order $order',
  async ({ order, history }) => {
    const project = morning(FILES);
    const first = await project.night({ worktree: true, objective: 'First', work: 'echo one > a.txt' });
    const second = await project.night({
      worktree: true,
      objective: 'Second',
      after: first.id,
      work: 'grep one a.txt; echo two > a.txt',
    });
    expect((await second.preview()).warnings).toEqual([expect.stringMatching(/builds on "First"/)]);
    for (const index of order) await [first, second][index].land();
    expect(project.sh('git log --format=%s; cat a.txt')).toBe(`${history}\ntwo`);
    expect(project.sh(LEFT_BEHIND)).toBe(NOTHING);
  },
);

test("a goal that follows one in the folder gets that goal's work, and none of the person's", async () => {
  const project = morning(FILES);
  project.sh('echo mine >> b.txt');
  const first = await project.night({ work: 'echo one > a.txt; echo plan > PLAN.md' });
  const before = project.sh('git status --porcelain; git rev-parse HEAD');
  const second = await project.night({
    worktree: true,
    objective: 'Turn a.txt into what PLAN.md says.',
    after: first.id,
    work: ':',
  });
  expect(second.sh('cat a.txt b.txt PLAN.md; git status --porcelain')).toBe('one\nb\nplan');
  expect(project.sh('git status --porcelain; git rev-parse HEAD')).toBe(before);
});

test('a worktree that was removed with its work comes back with it, and lands', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    worktree: { setup: 'touch deps' },
    work: 'echo 1 >> a.txt; echo new > new.txt',
  });
  await expect(project.app().removeWorktree({ id: goal.id, force: false })).rejects.toThrow(/not merged/);
  await project.app().removeWorktree({ id: goal.id, force: true });
  await expect(goal.land()).rejects.toThrow(/Reopen the goal to bring its work back/);
  await goal.reopen();
  await goal.goesOn();
  expect(goal.sh('cat a.txt new.txt deps')).toBe('a\n1\nnew');
  await goal.land();
  expect(project.sh('cat a.txt new.txt')).toBe('a\n1\nnew');
});

const CHANGES_SOMETHING = ['commit-tree', 'pack-objects', 'read-tree', 'merge', 'remove', 'branch', 'true'];

/** Each run is killed one command later than the last, and takes over whatever that left. */
test('killed after any step, it can be run again, and lands once', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, check: 'true', work: 'echo 1 >> a.txt' });
  project.sh('echo theirs > b.txt; git commit -qam Theirs; echo mine >> c.txt');
  const killedAt = new Set<string>();
  const steps = new Set<string>();
  while (!goal.view().landed) {
    const { death } = project.restart((args) => {
      const words = args.filter((word) => /^[a-z-]+$/.test(word));
      const key = `${goal.view().landing?.step} ${words.join(' ')}`;
      return (
        words.some((word) => CHANGES_SOMETHING.includes(word)) &&
        !killedAt.has(key) &&
        Boolean(killedAt.add(key))
      );
    });
    await Promise.race([goal.land(), death]);
    steps.add(goal.view().landing?.step ?? 'landed');
  }
  expect([...steps]).toEqual(['commit', 'merge', 'check', 'move', 'clean', 'landed']);
  expect(project.sh('git rev-list --count HEAD; cat a.txt; git status --porcelain')).toBe(
    '3\na\n1\n M c.txt',
  );
  expect(project.sh(LEFT_BEHIND)).toBe(NOTHING);
  expect(existsSync(goal.directory)).toBe(false);
}, 120_000);

test('a reopening while the checks run stops the landing, and nothing has changed', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, check: 'sleep 60', work: 'echo 1 >> a.txt' });
  const before = project.snapshot();
  const landing = goal.land();
  await expect.poll(() => goal.view().landing?.step, { timeout: 30_000 }).toBe('check');
  await Promise.all([goal.reopen(), expect(landing).rejects.toThrow(/changed meanwhile/)]);
  expect(project.snapshot()).toBe(before);
});

test("the worktree stays for the person's edit to a file that the agent then renamed", async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  const steps = [
    ['person', 'echo mine >> a.txt'],
    ['agent', 'mv a.txt moved.txt'],
  ];
  const goal = await project.night({ worktree: true, work: [], steps });
  expect((await goal.land()).landed.notes.join()).toContain('nowhere else: moved.txt');
});

test('a rename that is restored away lands as such, after a rebase has rewritten its landing', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  const goal = await project.night({ worktree: true, work: 'mv a.txt moved.txt' });
  await goal.land({ keep: true });
  project.sh('git switch -qc other HEAD^; git commit -q --allow-empty -m Theirs; git rebase -q other main');
  await goal.undo({ kind: 'restore', round: 0 });
  await goal.land();
  expect(project.sh('git ls-files')).toBe('a.txt');
});

test('a landed line goes out again, where only the line ends still differ from the start', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  project.sh('git config core.autocrlf true');
  const goal = await project.night({ worktree: true, work: 'echo more >> a.txt' });
  await goal.land({ keep: true });
  await goal.reopen();
  await goal.goesOn(['agent', 'echo a > a.txt; echo b > b.txt']);
  await goal.land();
  expect(project.sh('git show HEAD:a.txt')).toBe('a');
});

test('a revert lands, though the person has merged a branch that changed the file beside the landing', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  project.sh('git switch -qc theirs; echo 7 >> a.txt; git commit -qam Theirs; git switch -q main');
  const goal = await project.night({ worktree: true, work: 'git merge -q theirs; mv a.txt moved.txt' });
  await goal.land({ keep: true });
  project.sh('git merge -q --no-edit theirs');
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('git ls-files; tail -1 a.txt')).toBe('a.txt\n7');
});

test('a worktree is not removed with work that came after its landing', async () => {
  const project = morning({ 'a.txt': 'a\n' });
  const goal = await project.night({ worktree: true, work: 'echo more >> a.txt' });
  await goal.land({ keep: true });
  await goal.reopen();
  await goal.goesOn(['agent', 'echo new > new.txt']);
  await expect(project.app().removeWorktree({ id: goal.id })).rejects.toThrow('nowhere else: new.txt.');
});

test("the worktree stays for the person's edit to a file that a merge then changed too", async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  project.sh('git switch -qc theirs; echo theirs >> a.txt; git commit -qam Theirs; git switch -q main');
  const steps = [
    ['person', 'sed -i s/1/mine/ a.txt'],
    ['agent', 'sed -i s/4/four/ a.txt; git commit -qam Agent; git merge -q --no-edit theirs'],
  ];
  const goal = await project.night({ worktree: true, work: [], steps });
  expect((await goal.land()).landed.notes.join()).toContain('nowhere else: a.txt');
});

test("the worktree stays for a version that is only in its index, unless that is the agent's", async () => {
  const project = morning({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  const goal = await project.night({
    worktree: true,
    work: ['echo 1 >> a.txt; git add a.txt', 'echo 2 >> a.txt'],
  });
  goal.sh('echo staged >> b.txt; git add b.txt; echo b > b.txt');
  expect((await goal.land()).landed.notes.join()).toContain('staged version that is nowhere else: b.txt.');
  expect(goal.sh('git show :b.txt')).toBe('b\nstaged');
});

test('the worktree goes where the agent staged files and changed them again within a turn', async () => {
  const goal = await morning({ 'a.txt': 'a\n', 'b.txt': 'b\n' }).night({
    worktree: true,
    work: 'echo 1 >> a.txt; echo t > tmp; git mv b.txt c.txt; git add -A; rm tmp; echo 2 | tee -a a.txt c.txt',
  });
  expect((await goal.land()).landed.notes).toEqual([]);
  expect(existsSync(goal.directory)).toBe(false);
});

test("the worktree stays for what the person staged over the agent's version", async () => {
  const goal = await morning({ 'a.txt': 'a\n' }).night({ worktree: true, work: 'echo 1 >> a.txt' });
  goal.sh('echo mine >> a.txt; git add a.txt; sed -i /mine/d a.txt');
  expect((await goal.land()).landed.notes.join()).toContain('staged version that is nowhere else: a.txt.');
});

test("reverted work leaves the branch also from a file that lands with the person's edits", async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n' });
  const goal = await project.night({ worktree: true, work: 'echo new > new.txt' });
  goal.sh('sed -i s/1/mine/ a.txt');
  await goal.reopen();
  await goal.goesOn(['agent', 'echo broken >> a.txt']);
  await goal.land();
  await goal.undo({ kind: 'revert', round: 2 });
  await goal.land({ withMyEdits: true });
  expect(project.sh('git show HEAD:a.txt')).toBe('mine\n2\n3\n4\n5\n6');
});
