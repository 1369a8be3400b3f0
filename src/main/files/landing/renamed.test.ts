import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const FILES = { 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n' };
const LAST_COMMIT = 'git show --name-status --format=%s';

test.each([
  ['', ':'],
  [' and committed', 'git add -A; git commit -qm Agent'],
])('a landed file that was renamed%s stays, where its new name is left out', async (_, commit) => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'seq 20 > x.txt' });
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', `mv x.txt y.txt; echo m > m.txt; ${commit}`]);
  const { landed } = await goal.land({ without: ['y.txt'] });
  expect(project.sh('git ls-tree --name-only HEAD m.txt x.txt y.txt')).toBe('m.txt\nx.txt');
  expect(landed.notes.join()).toContain('landed before: x.txt');
});

test.each([
  ['', ':'],
  [' and committed', 'git add -A; git commit -qm Agent'],
])(
  "a file that was renamed%s lands without the person's later edit, or is left out whole",
  async (_, commit) => {
    for (const without of [[], ['moved.txt']]) {
      const project = morning(FILES);
      const steps = [
        ['person', 'sed -i s/3/mine/ moved.txt'],
        ['agent', 'echo x > new.txt'],
      ];
      const goal = await project.night({ work: `mv a.txt moved.txt; ${commit}`, steps });
      expect(await goal.files()).toEqual(['renamed moved.txt', 'added new.txt']);
      await goal.land({ without });
      const name = without.length > 0 ? 'a.txt' : 'moved.txt';
      expect(project.sh('git ls-tree --name-only HEAD a.txt moved.txt')).toBe(name);
      expect(project.sh(`git show HEAD:${name}`)).toBe(FILES['a.txt'].trim());
      expect(project.read('moved.txt')).toContain('mine');
    }
  },
);

test("the person's edit does not land with a landed file's second rename", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'mv a.txt moved.txt' });
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', 'mv moved.txt again.txt'], ['person', 'sed -i s/3/mine/ again.txt']);
  await goal.land();
  expect(project.sh('git show HEAD:again.txt')).toBe(FILES['a.txt'].trim());
});

test.each([{ withMyEdits: true }, { with: ['n2.txt'] }])(
  "the person's untracked file that the agent renamed lands only with %j",
  async (word) => {
    const project = morning(FILES);
    project.sh('seq 20 > notes.txt');
    const goal = await project.night({ work: 'mv notes.txt n2.txt' });
    await expect(goal.land()).rejects.toThrow("n2.txt, the goal's lines cannot be parted");
    await goal.land(word);
    expect(project.sh(`${LAST_COMMIT} | tail -1; git status --porcelain`)).toBe('A\tn2.txt');
  },
);

test.each([':', 'git add -A'])('a staged edit follows its file to the new name, after "%s"', async (then) => {
  const project = morning(FILES);
  project.sh('sed -i s/3/staged/ a.txt; git add a.txt');
  const goal = await project.night({ work: `mv a.txt moved.txt; ${then}` });
  await goal.land();
  expect(project.sh('git status --porcelain; git show :moved.txt | grep staged')).toBe(
    'M  moved.txt\nstaged',
  );
});

test('a landed rename stays where the way back is left out', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'mv a.txt moved.txt' });
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', 'mv moved.txt a.txt; echo 9 >> a.txt; echo new > new.txt']);
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('git show --name-status --format=; git show HEAD:moved.txt')).toBe(
    `A\tnew.txt\n${FILES['a.txt'].trim()}`,
  );
});

test.each([
  ['in a worktree', true],
  ['in the folder', false],
])('a file can be left out by the name that the branch has given it, %s', async (_, worktree) => {
  const project = morning(FILES);
  const goal = await project.night({ worktree, work: 'sed -i s/3/agent/ a.txt; echo new > new.txt' });
  project.sh('git mv a.txt moved.txt; git commit -qm Move');
  expect((await goal.preview()).files.map(({ path }) => path)).toEqual(['moved.txt', 'new.txt']);
  await goal.land({ without: ['moved.txt'] });
  expect(project.sh('git show --name-status --format=')).toBe('A\tnew.txt');
  expect(goal.sh('cat *.txt')).toContain('agent');
});

const EDIT = 'sed -i s/3/agent/ a.txt';
const HOLDING = 'git grep -l -e agent -e mine HEAD || :';

async function renamedByPerson(project, rename, { before = async () => {}, later = ':', ...night }) {
  const goal = await project.night({ work: EDIT, ...night });
  await before(goal);
  goal.sh(rename);
  await goal.reopen();
  await goal.goesOn(['agent', `echo new > new.txt; ${later}`]);
  return goal;
}

test.each([
  [false, 'git mv a.txt z.txt; git commit -qm Move', 'z.txt'],
  [false, 'mv a.txt z.txt; echo mine >> z.txt', 'a.txt'],
  [true, 'git mv a.txt z.txt; git commit -qm Move', 'a.txt'],
])(
  'the agent\'s edit stays its own (in a worktree: %s) after the person\'s "%s"',
  async (worktree, rename, name) => {
    const project = morning(FILES);
    const goal = await renamedByPerson(project, rename, { worktree });
    expect(await goal.files()).toEqual(['added new.txt', 'modified z.txt']);
    await goal.land();
    expect(project.sh(HOLDING)).toBe(`HEAD:${name}`);
    expect(project.sh(`git show HEAD:${name}`)).toBe(FILES['a.txt'].replace('3', 'agent').trim());
  },
);

test.each([
  ['stays', ':', 'HEAD:a.txt'],
  ['goes once the agent takes it out', 'sed -i s/agent/3/ z.txt', ''],
])('a landed edit to a file that the person then renamed %s', async (_, later, holding) => {
  const project = morning(FILES);
  await (await renamedByPerson(project, 'mv a.txt z.txt', { before: (goal) => goal.land(), later })).land();
  expect(project.sh(HOLDING)).toBe(holding);
  expect(project.sh('git status -s')).toBe(' D a.txt\n?? z.txt');
});

test.each([
  ['the whole rename lands with their edits', {}, { withMyEdits: true }, 'new.txt\nz.txt', 'HEAD:z.txt'],
  ['it can be left out by the old name', {}, { without: ['a.txt'] }, 'a.txt\nnew.txt', ''],
  [
    'leaving it out takes a commit back',
    { work: `${EDIT}; git commit -qam A` },
    { without: ['z.txt'] },
    'a.txt\nnew.txt',
    '',
  ],
  [
    "the agent's new file lands under that name",
    { work: 'mv a.txt m.txt; echo agent >> m.txt' },
    {},
    'new.txt\nz.txt',
    'HEAD:z.txt',
  ],
])('where the person has renamed a file, %s', async (_, night, options, files, holding) => {
  const project = morning(FILES);
  await (await renamedByPerson(project, 'mv [am].txt z.txt', night)).land(options);
  expect(project.sh('git ls-tree --name-only HEAD')).toBe(files);
  expect(project.sh(HOLDING)).toBe(holding);
});

test('a file that the person renamed and the agent then deleted leaves the branch', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n9\n', 'b.txt': 'b\n' });
  const steps = [
    ['person', 'mv a.txt z.txt'],
    ['agent', 'rm z.txt'],
  ];
  await (await project.night({ work: 'sed -i s/3/agent/ a.txt', steps })).land();
  expect(project.sh('git ls-tree --name-only main; git status -s')).toBe('b.txt');
});

test('to leave out a renamed file keeps what the agent merged into it', async () => {
  const project = morning(FILES);
  project.sh('git switch -qc up; sed -i 1cupstream a.txt; git commit -qam Up; git switch -q main');
  const goal = await project.night({ work: 'mv a.txt z.txt' });
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', 'git merge -q up; echo new >new.txt']);
  await goal.land({ without: ['z.txt'] });
  expect(project.sh('git show main:z.txt | head -1')).toBe('upstream');
});

test("the index keeps a landed file, though the person had staged the removal of an older one's name", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'git mv a.txt z.txt; git commit -qm Move' });
  await goal.undo({ kind: 'revert', round: 1 });
  project.sh('echo mine >>a.txt; git add -A');
  await goal.reopen();
  await goal.goesOn(['agent', 'echo new >z.txt']);
  await goal.land();
  expect(project.sh('git show :z.txt')).toBe('new');
});
