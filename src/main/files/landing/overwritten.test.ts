import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n';
const DELETE = 'git rm -qf a.txt; echo b >b.txt; git add b.txt; git commit -qm Delete';
const COMMIT = 'git add -A; git commit -qm Work';
const MINE = 'sed -i 5cmine a.txt';
const OVERWRITE = `sed -i 5cagent a.txt; ${COMMIT}`;
const REFORMAT = "sed -i '5s/^/  /' a.txt; ";
const TO_START = { kind: 'restore', round: 0 } as const;

async function after(persons, work, steps = []) {
  const project = morning({ 'a.txt': LINES });
  project.sh(`git tag start; ${persons}`);
  return { project, goal: await project.night({ work, steps }) };
}

test.each([
  ['a restore', [DELETE], { kind: 'restore', round: 0 }, LINES],
  ['a revert', ['sed -i 1cagent a.txt', DELETE], { kind: 'revert', round: 2 }, LINES.replace('1', 'agent')],
])(
  "a deleted file lands again without the person's uncommitted line, after %s",
  async (_, work, undo, text) => {
    const { project, goal } = await after('echo mine >>a.txt', work);
    await goal.undo(undo);
    await goal.land();
    expect(project.sh('git show main:a.txt')).toBe(text.trimEnd());
    expect(project.read('a.txt')).toBe(`${text}mine\n`);
    expect(project.sh('git status -s')).toBe(' M a.txt');
  },
);

test('so does one that is left out', async () => {
  const { project, goal } = await after('echo mine >>a.txt', DELETE);
  await goal.land({ without: ['a.txt'] });
  expect(project.sh('git show main:a.txt')).toBe(LINES.trimEnd());
});

test.each([
  ['line', 'sed -i 5cmine a.txt', 'sed -i 5cagent a.txt', ' M a.txt'],
  ['file', 'echo mine >m.txt', 'echo agent >m.txt', '?? m.txt'],
])(
  "a restore does not commit the person's %s that the agent wrote over",
  async (_, persons, work, status) => {
    const project = morning({ 'a.txt': LINES });
    project.sh(`git tag start; ${persons}`);
    const goal = await project.night({ work: `${work}; git add -A; git commit -qm Work` });
    await goal.undo({ kind: 'restore', round: 0 });
    await goal.land();
    expect(project.sh('git diff start main')).toBe('');
    expect(project.sh('git status -s')).toBe(status);
    expect(project.sh('cat *.txt')).toContain('mine');
  },
);

test.each([
  ['the person had committed it, and the agent amended that', 'git commit -qam Mine', '--amend'],
  ['a landing had left it there', ':', ''],
])("a revert brings the person's line back to the branch where %s", async (_, persons, flag) => {
  const project = morning({ 'a.txt': LINES });
  project.sh(`sed -i 5cmine a.txt; ${persons}`);
  const goal = await project.night({
    work: flag ? 'echo b >b.txt' : 'sed -i 1cone a.txt; git commit -qam One; echo b >b.txt',
  });
  if (!flag) await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', `sed -i 5cagent a.txt; git commit -qam Two ${flag}`]);
  await goal.undo({ kind: 'revert', round: 2 });
  await goal.land();
  expect(project.sh('git show main:a.txt | sed -n 5p')).toBe('mine');
});

test('what the person staged after the restore stays staged', async () => {
  const project = morning({ 'a.txt': LINES });
  project.sh("sed -i '7cmine\n2d' a.txt");
  const goal = await project.night({ work: 'sed -i s/mine/agent/ a.txt; git commit -qam Work' });
  await goal.undo({ kind: 'restore', round: 0 });
  project.sh('git add a.txt');
  await goal.land();
  expect(project.sh('git status -s')).toBe('M  a.txt');
});

test.each([
  ['the agent amended its commit', [OVERWRITE, 'echo b >b.txt; git add -A; git commit -q --amend -m B']],
  ['the agent renamed the file then', [OVERWRITE, `mv a.txt z.txt; ${COMMIT}`]],
])('an overwritten line stays off the branch though %s', async (_, work) => {
  const { project, goal } = await after(MINE, work);
  await goal.undo(TO_START);
  await goal.land();
  expect(project.sh('git diff start main')).toBe('');
  expect(project.read('a.txt')).toContain('mine');
});

test.each([
  ['deleted line', 'sed -i 5d a.txt', 'git checkout a.txt; sed -i 5cagent a.txt'],
  ['deleted file', 'rm a.txt', 'echo agent >a.txt'],
  ['binary file', "printf 'mine\\0' >a.txt", "printf 'agent\\0' >a.txt"],
  ['file with the same braces', "printf '{\\nmine\\n}\\n' >m.json", "printf '{\\nagent\\n}\\n' >m.json"],
])("so does the person's %s", async (_, persons, work) => {
  const { project, goal } = await after(persons, `${work}; ${COMMIT}`);
  await goal.undo(TO_START);
  await goal.land();
  expect(project.sh('git diff start main')).toBe('');
});

test('the line that the person last committed takes its place', async () => {
  const { project, goal } = await after(':', 'sed -i 1cone a.txt', [
    ['person', `sed -i 5cfive a.txt; git commit -qam Five; ${MINE}`],
    ['agent', OVERWRITE],
  ]);
  await goal.undo({ kind: 'revert', round: 2 });
  await goal.land();
  expect(project.sh('git grep -hv [0-9] main')).toBe('one\nfive');
});

test('a line that the person had committed comes back, though the agent reset that commit', async () => {
  const { project, goal } = await after(`${MINE}; ${COMMIT}`, ['git reset -q --soft HEAD~', OVERWRITE]);
  await goal.undo(TO_START);
  await goal.land();
  expect(project.sh('git grep -hv [0-9] main')).toBe('mine');
});

test('a file that the person had renamed keeps the lines of its old name', async () => {
  const { project, goal } = await after(
    'mv a.txt z.txt; echo mine >>z.txt',
    `sed -i s/mine/agent/ z.txt; ${COMMIT}`,
  );
  await goal.undo(TO_START);
  await goal.land();
  expect(project.sh('git show main:z.txt')).toBe(LINES.trimEnd());
});

test('a landing that takes nothing back brings just the review', async () => {
  const work = [`sed -i /debug/d a.txt; ${COMMIT}`, 'sed -i s/5/agent/ a.txt'];
  const { project, goal } = await after('sed -i 2d a.txt; echo debug >>a.txt', work);
  await goal.land();
  expect(project.sh('git status -s')).toBe('');
});

test.each([
  [MINE, 'a.txt', 'sed -i 6csix a.txt'],
  ['echo mine >m.txt', 'm.txt', 'echo more >>m.txt'],
])(
  'new work beside the restored line needs the word of the person, after %j',
  async (persons, path, next) => {
    const { project, goal } = await after(persons, `sed -i s/mine/agent/ ${path}; ${COMMIT}`);
    await goal.undo(TO_START);
    await goal.reopen();
    await goal.goesOn(['agent', next]);
    await expect(goal.land()).rejects.toThrow(`In ${path}, the goal's lines cannot be parted`);
    await goal.land({ with: [path] });
    expect(project.sh('git status -s')).toBe('');
  },
);

test('the line stays off once the person has changed it again', async () => {
  const { project, goal } = await after(MINE, OVERWRITE);
  await goal.undo(TO_START);
  await goal.reopen();
  await goal.goesOn(['person', 'sed -i 5cbetter a.txt'], ['agent', 'echo b >b.txt']);
  await goal.land();
  expect(project.sh('git grep -hv [0-9] main')).toBe('b');
});

test.each([
  [{ withMyEdits: true }, 'first\nmine'],
  [{ with: ['a.txt'] }, 'first\nmine'],
  [{ without: ['a.txt'] }, ''],
])('work that the agent committed in part is asked about, and %j decides', async (choices, lines) => {
  const { project, goal } = await after('sed -i 4cfirst a.txt; ' + MINE, OVERWRITE);
  await goal.undo(TO_START);
  expect((await goal.preview()).mixed).toEqual(['a.txt']);
  await expect(goal.land()).rejects.toThrow('cannot be parted');
  await goal.land(choices);
  expect(project.sh('git grep -hv [0-9] main || :')).toBe(lines);
  expect(project.sh('grep -v [0-9] a.txt')).toBe('first\nmine');
});

test.each([
  ['amended', REFORMAT + COMMIT, (project) => project.sh('git commit -q --amend -m Better')],
  ['committed', REFORMAT, (project) => project.sh(COMMIT)],
  ['landed', REFORMAT + COMMIT, (_, goal) => goal.land()],
])('a line is asked about where the person has %s what the agent made of it', async (_, work, accept) => {
  const { project, goal } = await after(MINE, work);
  await accept(project, goal);
  await goal.undo(TO_START);
  await expect(goal.land()).rejects.toThrow('cannot be parted');
  await goal.land({ withMyEdits: true });
  expect(project.sh('git grep -hv [0-9] main')).toBe('mine');
});

test('a commit is named that holds the line in another form', async () => {
  const { goal } = await after(MINE, REFORMAT + COMMIT);
  expect((await goal.preview()).warnings.join()).toMatch(
    /holds or replaces work that is not the goal's, in a/,
  );
});

test.each([
  ['writes the line anew', MINE, OVERWRITE, MINE],
  ['removes its line from a gap', 'sed -i 5d a.txt', `sed -i 4aagent a.txt; ${COMMIT}`, 'sed -i 5d a.txt'],
])('a second landing brings the file as it is, where the agent %s', async (_, persons, work, later) => {
  const { project, goal } = await after(persons, work);
  await goal.land();
  await goal.reopen();
  await goal.goesOn(['agent', `${later}; echo b >b.txt`]);
  await goal.land();
  expect(project.sh('git status -s')).toBe('');
});

test('work that the agent stashed for a round does not land', async () => {
  const { project, goal } = await after(MINE, [
    `git stash -q; sed -i 1cone a.txt; ${COMMIT}`,
    'git stash pop -q',
  ]);
  await goal.land();
  expect(project.sh('git grep -hv [0-9] main')).toBe('one');
  expect(project.read('a.txt')).toContain('mine');
});

test('a renamed file stays under its landed name where its way back is left out', async () => {
  const { project, goal } = await after(
    MINE,
    `mv a.txt z.txt; sed -i 5cagent z.txt; echo b >b.txt; ${COMMIT}`,
  );
  await goal.land();
  await goal.undo(TO_START);
  const { landed } = await goal.land({ without: ['a.txt'] });
  expect(project.sh('git ls-tree --name-only main')).toBe('z.txt');
  expect(landed.notes.join()).toMatch(/keeps what was committed or landed before: a.txt, z.txt/);
});
