import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n';
const DELETE = 'git rm -qf a.txt; echo b >b.txt; git add b.txt; git commit -qm Delete';

async function afterDeletion(work) {
  const project = morning({ 'a.txt': LINES });
  project.sh('echo mine >>a.txt');
  return { project, goal: await project.night({ work }) };
}

test.each([
  ['a restore', [DELETE], { kind: 'restore', round: 0 }, LINES],
  ['a revert', ['sed -i 1cagent a.txt', DELETE], { kind: 'revert', round: 2 }, LINES.replace('1', 'agent')],
])(
  "a deleted file lands again without the person's uncommitted line, after %s",
  async (_, work, undo, text) => {
    const { project, goal } = await afterDeletion(work);
    await goal.undo(undo);
    await goal.land();
    expect(project.sh('git show main:a.txt')).toBe(text.trimEnd());
    expect(project.read('a.txt')).toBe(`${text}mine\n`);
    expect(project.sh('git status -s')).toBe(' M a.txt');
  },
);

test('so does one that is left out', async () => {
  const { project, goal } = await afterDeletion(DELETE);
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
