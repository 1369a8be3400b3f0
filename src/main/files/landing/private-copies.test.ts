import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { apartOf } from '../../../shared/apart';

const PASSWORD = 'DB_PASSWORD=hunter2\n';
const TEMPLATE = 'DB_PASSWORD=change-me\n';
const FILES = {
  'b.txt': 'b\n',
  '.gitignore': 'local.cfg\nkeys/\n*.env\n',
  'db.env': `THIRD_${PASSWORD}`,
  'local.cfg': PASSWORD,
  'keys/db': `OTHER_${PASSWORD}`,
  'example.cfg': TEMPLATE,
};
const COMMIT = 'git add -A; git commit -qm Work';
const WORK = 'echo good >>b.txt';
const holding = (project, ref) => project.sh(`git grep -l hunter2 ${ref} || :`);

const WAYS = [
  ['copies it', ['cp local.cfg new.cfg']],
  ['copies it over a template', ['cp local.cfg example.cfg']],
  ['copies one out of a folder', ['cp keys/db db']],
  ['edits and then copies a secret one', ['echo PORT=1 >>db.env; cp db.env new.cfg']],
  ['commits a copy', [`cp local.cfg new.cfg; ${COMMIT}`]],
  ['commits it over a template', [`cp local.cfg example.cfg; ${COMMIT}`]],
  [
    'moves it out, and back without its rule',
    ['mv local.cfg ../away; : >.gitignore', 'mv ../away local.cfg'],
  ],
  ['moves it out, and copies it back', ['mv local.cfg ../away; : >.gitignore', 'cp ../away local.cfg']],
  ['moves it out, and back under another name', ['mv local.cfg ../away', 'mv ../away new.cfg']],
  [
    'commits and later renames it',
    [`git add -f local.cfg; ${COMMIT}`, `git mv local.cfg new.cfg; ${COMMIT}`],
  ],
  [
    'commits and at once renames it',
    [`git add -f local.cfg; ${COMMIT}; git mv local.cfg new.cfg; ${COMMIT}`],
  ],
];

test.each(WAYS)(
  'an ignored file stays off the branch and on the disk, where the agent %s',
  async (_, work) => {
    const project = morning(FILES);
    const goal = await project.night({ work: [work, WORK].flat() });
    const onDisk = 'grep -rl hunter2 --exclude-dir=.git . | sort';
    const before = project.sh(onDisk);
    await goal.land();
    expect(holding(project, 'main')).toBe('');
    expect(project.sh('git show main:b.txt main:example.cfg')).toBe(`b\ngood\n${TEMPLATE.trim()}`);
    expect(project.sh(onDisk)).toBe(before);
    expect(project.sh('git grep -l --cached hunter2 || :')).toBe('');
  },
);

test.each([false, true])(
  'a copy is not pushed, and no patch shows it (in a worktree: %s)',
  async (inWorktree) => {
    const project = morning(FILES);
    await project.addOrigin();
    const worktree = inWorktree && { copy: ['local.cfg'] };
    const goal = await project.night({ worktree, work: `cp local.cfg example.cfg; ${WORK}; ${COMMIT}` });
    const [, copy] = (await goal.inspect()).changedFiles;
    expect(apartOf(copy).label).toBe('does not land: it is a copy of your private local.cfg');
    const diff = await project.app().getFileDiff({ id: goal.id, path: 'example.cfg' });
    expect(diff).toMatchObject({ patch: '', omitted: 'secret' });
    if (inWorktree)
      await expect(goal.land({ pr: true, keepCommits: true })).rejects.toThrow(/example\.cfg in commit/);
    const { landed } = await goal.land({ pr: true });
    expect(project.sh(`git log -p origin/${landed.branch}`)).not.toContain('hunter2');
    expect(landed.notes.join()).toMatch(/may hold secrets.*example\.cfg/);
  },
);

test('a copy lands once it is named', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'cp local.cfg new.cfg' });
  expect((await goal.preview()).secrets).toEqual(['new.cfg']);
  await goal.land({ with: ['new.cfg'] });
  expect(holding(project, 'main')).toBe('main:new.cfg');
});

test.each([
  ['an untracked secret file', { before: `echo A_${PASSWORD.trim()} >.envrc` }, '.envrc'],
  ['a linked file', { before: 'echo LINKED=hunter2 >../shared; ln -s ../shared .env' }, '.env'],
  ['a secret file that has an untracked copy already', { before: 'cp db.env backup.txt' }, 'db.env'],
  ['a database', { before: 'seq 100000 >>local.cfg' }],
  [
    'a file in a tracked build folder',
    { before: `mkdir build; touch build/make; ${COMMIT}; echo BUILD=hunter2 >build/local.cfg` },
    'build/local.cfg',
  ],
  [
    'a file with other line ends',
    { before: "git config core.autocrlf input; printf 'A=hunter2-1\\r\\n' >local.cfg" },
  ],
  ['what the person wrote while the goal was stopped', { between: 'echo NEW=hunter2-1 >local.cfg' }],
  ['a file on a remote server', { remote: true }],
])('a copy of %s stays out too', async (_, { before = ':', between = ':', remote }, name = 'local.cfg') => {
  const project = morning(FILES, { remote });
  project.sh(before);
  const steps = [
    ['person', between],
    ['agent', `cp ${name} example.cfg`],
  ];
  await (await project.night({ work: WORK, steps })).land();
  expect(holding(project, 'main')).toBe('');
});

test('"with my edits" is no word on a private file that the agent renamed in a worktree', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    worktree: { copy: ['local.cfg'] },
    work: `mv local.cfg new.cfg; ${WORK}`,
  });
  await goal.land({ withMyEdits: true });
  expect(holding(project, 'main')).toBe('');
});

test.each([
  ['a template that was never filled in', 'cp example.cfg local.cfg', ['mv example.cfg new.cfg']],
  ['what it adds to both', 'cp example.cfg local.cfg', ['echo PORT=1 >>local.cfg; cp local.cfg new.cfg']],
  ['a secret file of its own', ':', ['echo PORT=30000 | tee .env >new.cfg']],
  ['its draft in an ignored folder', ':', ['echo draft of it >keys/draft', 'cp keys/draft new.cfg']],
])("the agent's file lands, though it is the same as %s", async (_, before, [work, later = ':']) => {
  const project = morning(FILES);
  project.sh(before);
  const steps = [
    ['person', ':'],
    ['agent', later],
  ];
  await (await project.night({ work, steps })).land();
  expect(project.sh('git ls-files new.cfg')).toBe('new.cfg');
});

test("the agent's template lands, though the person made their ignored file from it", async () => {
  const project = morning(FILES);
  const steps = [['person', 'cp new.cfg local.cfg']];
  await (await project.night({ work: 'echo PORT=30000 >new.cfg', steps })).land();
  expect(project.sh('git ls-files new.cfg')).toBe('new.cfg');
});

test("a copy from the person's checkout is not pushed from a worktree that lacked the file", async () => {
  const project = morning(FILES);
  await project.addOrigin();
  const goal = await project.night({
    worktree: true,
    work: `cp '${project.root}/local.cfg' new.cfg; ${WORK}`,
  });
  const { landed } = await goal.land({ pr: true });
  expect(project.sh(`git show --name-only --format= ${landed.commit}`)).toBe('b.txt');
});

test.each(['sed -i s/hunter2/x/ new.cfg', 'rm new.cfg'])(
  'no patch shows the copy before "%s"',
  async (scrub) => {
    const project = morning(FILES);
    const { id } = await project.night({ work: ['cp local.cfg new.cfg', scrub] });
    const diff = await project.app().getFileDiff({ id, path: 'new.cfg', round: 2 });
    expect(diff).toMatchObject({ patch: '', omitted: 'secret' });
  },
);

const EDIT = 'echo PORT=1 >>example.cfg';
test.each([
  ['a build copies it over old output', ':', `${EDIT}; cp example.cfg keys/db`],
  ['it is approved from ignored output', ':', 'echo new output >keys/db; cp keys/db example.cfg'],
  ['the agent renews a secret file from it', ':', `${EDIT}; sleep 0.05; cp example.cfg db.env`],
  [
    'an ignored backup has that earlier version',
    `${EDIT}; ${COMMIT}; cp example.cfg local.cfg; echo bug >>example.cfg; ${COMMIT}`,
    'sed -i /bug/d example.cfg',
  ],
  [
    'an ignored folder has the same ignore file',
    "echo '* !.gitignore' >keys/.gitignore",
    'cp keys/.gitignore example.cfg',
  ],
  [
    'an ignored checkout has it from another branch',
    `git worktree add -q keys/fix; cd keys/fix; ${EDIT}; ${COMMIT}`,
    'git checkout fix -- example.cfg',
  ],
])('an edit lands, though %s', async (_, before, work) => {
  const project = morning(FILES);
  project.sh(before);
  await (await project.night({ work })).land();
  expect(project.sh('git show --name-only --format=%s')).toBe('Fix the parser\n\nexample.cfg');
});

test.each(['keys/db', 'db.env'])(
  "the agent's edit lands, though the person copies it to %s and stashes",
  async (copy) => {
    const project = morning(FILES);
    const steps = [
      ['person', `cp example.cfg ${copy}; sleep 0.05; git stash -q; git stash pop -q`],
      ['agent', WORK],
    ];
    await (await project.night({ work: EDIT, steps })).land();
    expect(project.sh('git show --name-only --format=')).toBe('b.txt\nexample.cfg');
  },
);

test("a diff is shown, though the person's uncommitted version has a build's copy", async () => {
  const project = morning(FILES);
  project.sh(`${EDIT}; cp example.cfg keys/db; sleep 0.05; touch example.cfg`);
  const { id } = await project.night({ work: 'echo more >>example.cfg' });
  expect((await project.app().getFileDiff({ id, path: 'example.cfg' })).patch).toContain('+more');
});
