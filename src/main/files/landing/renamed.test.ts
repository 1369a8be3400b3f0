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
