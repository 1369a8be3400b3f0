import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const FILES = { 'a.txt': '1\n2\n3\n', 'b.txt': 'b\n' };
const UPSTREAM =
  'git switch -qc up; sed -i s/2/up/ a.txt; echo up >u.txt; git add -A; git commit -qm Up; git switch -q main';

test('a file that meets a folder is named as the person knows it', async () => {
  const project = morning(FILES);
  const goal = await project.night({ worktree: true, work: 'echo file >d' });
  project.sh('mkdir d; echo x >d/x; git add -A; git commit -qm Folder');
  await expect(goal.land()).rejects.toThrow(/^The work conflicts with main in d\.$/);
});

test.each(['git rm -q a.txt', 'sed -i s/up/agent/ a.txt', 'echo agent >>u.txt'])(
  'work on a merged branch that main lacks names that commit, and lands once main has it: %s',
  async (work) => {
    const project = morning(FILES);
    project.sh(UPSTREAM);
    const goal = await project.night({ worktree: true, work: ['git merge -q up', work] });
    const files = goal.sh('tail *.txt');
    const commit = project.sh('git rev-parse --short=7 up');
    await expect(goal.land()).rejects.toThrow(`it builds on commit ${commit}, which main lacks`);
    project.sh('git merge -q up');
    await goal.land();
    expect(project.sh('tail *.txt')).toBe(files);
  },
);

test.each([
  ['goes while that is there', ':', false],
  ['stays once that is deleted', 'git branch -qD up', true],
])('a worktree with the files of a merged branch %s', async (_, then, stays) => {
  const project = morning(FILES);
  project.sh(UPSTREAM);
  const goal = await project.night({ worktree: true, work: ['git merge -q up', 'echo good >>b.txt'] });
  project.sh(then);
  await goal.land();
  expect(existsSync(goal.directory)).toBe(stays);
});
