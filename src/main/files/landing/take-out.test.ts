import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';

test.each([
  ['echo 10 >> a.txt', 'a.txt'],
  ['mv a.txt moved.txt', 'moved.txt'],
])("the person's staged line stays staged, and none of the pushed work, after %s", async (work, path) => {
  const project = morning({ 'a.txt': LINES });
  await project.addOrigin();
  const goal = await project.night({ work });
  project.sh(`sed -i s/3/mine/ ${path}; git add -A`);
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more > b.txt']);
  await goal.land({ pr: true });
  expect(project.sh('git status --porcelain')).toBe('M  a.txt');
  expect(project.sh('git commit -qm Mine; git show HEAD:a.txt')).toBe(LINES.replace('3', 'mine').trim());
});

test("the agent's staged draft leaves the index with the pushed work", async () => {
  const project = morning({ 'a.txt': LINES });
  await project.addOrigin();
  const goal = await project.night({ work: 'echo draft >> a.txt; git add -A; sed -i s/draft/10/ a.txt' });
  await goal.land({ pr: true });
  expect(project.sh('git status --porcelain')).toBe('');
});

test.each([
  ['echo 10 >> a.txt; git add -A; echo 11 >> a.txt', ':', 'a.txt', '3'],
  ['git mv a.txt moved.txt', 'sed -i s/3/staged/ moved.txt; git add -A', 'moved.txt', 'staged'],
])("the person's unstaged line stays unstaged, after %s", async (work, staging, path, inIndex) => {
  const project = morning({ 'a.txt': LINES });
  await project.addOrigin();
  const steps = [
    ['person', staging],
    ['person', `sed -i 3s/.*/mine/ ${path}`],
  ];
  const goal = await project.night({ work, steps });
  await goal.land({ pr: true });
  expect(project.sh('git show :a.txt')).toBe(LINES.replace('3', inIndex).trim());
  expect(project.read('a.txt')).toBe(LINES.replace('3', 'mine'));
});

test('a line that the person staged under a new name stays staged, though the old name was not', async () => {
  const project = morning({ 'a.txt': LINES });
  await project.addOrigin();
  const steps = [
    ['person', 'sed -i s/3/staged/ moved.txt; git add moved.txt'],
    ['person', 'sed -i s/staged/mine/ moved.txt'],
  ];
  const goal = await project.night({ work: 'mv a.txt moved.txt', steps });
  await goal.land({ pr: true });
  expect(project.sh('git show :a.txt')).toBe(LINES.replace('3', 'staged').trim());
  expect(project.read('a.txt')).toBe(LINES.replace('3', 'mine'));
});
