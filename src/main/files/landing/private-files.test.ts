import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const FILES = { 'b.txt': 'b\n' };
const SWEEP = 'echo good >>b.txt; git add -A; git commit -qm Work';
const COMMITTED = 'git ls-tree --name-only main';

test.each([
  ['as it was', [SWEEP]],
  ['with an edit', [`echo PORT=2 >>.env; ${SWEEP}`]],
  ['twice', [SWEEP, `echo PORT=2 >>.env; ${SWEEP}`]],
])("the person's secret file leaves the branch and stays on the disk, once committed %s", async (_, work) => {
  const project = morning(FILES);
  project.sh('echo TOKEN=1 >.env');
  const goal = await project.night({ work });
  const onDisk = project.read('.env');
  const { landed } = await goal.land();
  expect(project.sh(`${COMMITTED}; git status -s`)).toBe('b.txt\n?? .env');
  expect(project.read('.env')).toBe(onDisk);
  expect(landed.notes[0]).toMatch(/^Left out, since it may hold secrets.*: \.env\.$/);
});

test('it stays on the branch where it is named', async () => {
  const project = morning(FILES);
  project.sh('echo fund=false >.npmrc');
  const goal = await project.night({ work: SWEEP });
  await goal.land({ with: ['.npmrc'] });
  expect(project.sh(COMMITTED)).toBe('.npmrc\nb.txt');
});

test.each([false, true])(
  'it stays once the person has committed it (after a landing: %s)',
  async (hasLanded) => {
    const project = morning(FILES);
    project.sh('echo fund=false >.npmrc');
    const goal = await project.night({ work: SWEEP });
    if (hasLanded) await goal.land();
    else project.sh('echo audit=false >>.npmrc');
    project.sh('git add .npmrc; git commit -qm Share');
    await goal.reopen();
    await goal.goesOn(['agent', 'echo more >>b.txt']);
    await goal.land();
    expect(project.sh(`${COMMITTED}; git status -s`)).toBe('.npmrc\nb.txt');
  },
);

test('a committed file with the name of a secret stays, though the agent amends that commit', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    steps: [
      ['person', 'echo fund=false >.npmrc; git add -A; git commit -qm Mine'],
      ['agent', 'echo good >>b.txt; git commit -qa --amend -m Work'],
    ],
    work: 'true',
  });
  await goal.land();
  expect(project.sh('git show main:.npmrc')).toBe('fund=false');
});
