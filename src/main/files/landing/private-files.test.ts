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

test('it stays on the branch once it has been named', async () => {
  const project = morning(FILES);
  project.sh('echo fund=false >.npmrc');
  const goal = await project.night({ work: SWEEP });
  await goal.land({ with: ['.npmrc'] });
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more >>b.txt']);
  await goal.land();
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

test('so does one that was committed at the start, though the agent untracked it for a while', async () => {
  const project = morning({ ...FILES, '.npmrc': 'fund=false\n' });
  const goal = await project.night({ work: ['git rm -q --cached .npmrc; git commit -qm Out', SWEEP] });
  await goal.land();
  expect(project.sh(COMMITTED)).toBe('.npmrc\nb.txt');
});

test("the agent's own file lands from a folder that the person had ignored", async () => {
  const project = morning({ ...FILES, '.gitignore': 'ide/\n', 'ide/mine': 'mine\n' });
  const goal = await project.night({ work: `echo ide/mine >.gitignore; echo new >ide/launch; ${SWEEP}` });
  await goal.land();
  expect(project.sh('git ls-files ide')).toBe('ide/launch');
});

const IGNORED = { ...FILES, '.gitignore': 'local.json\n', 'local.json': 'mine\n' };
const FORCE = `git add -f local.json; ${SWEEP}`;

test("an ignored file stays in the person's checkout, where they had merged the worktree's commit of it", async () => {
  const project = morning(IGNORED);
  const goal = await project.night({ worktree: { copy: ['local.json'] }, work: FORCE });
  project.sh(`git merge -q ${goal.sh('git rev-parse HEAD')}`);
  await goal.land();
  expect(project.sh(`${COMMITTED}; git status -s; cat local.json`)).toBe('.gitignore\nb.txt\nmine');
});

test("it stops a push of the agent's commits", async () => {
  const project = morning(IGNORED);
  await project.addOrigin();
  const goal = await project.night({ worktree: { copy: ['local.json'] }, work: FORCE });
  await expect(goal.land({ pr: true, keepCommits: true })).rejects.toThrow(
    /Nothing was pushed.*local\.json in commit/,
  );
});

test("a pull request names it where the agent's commit stays on the person's branch", async () => {
  const project = morning(IGNORED);
  await project.addOrigin();
  const { landed } = await (await project.night({ work: FORCE })).land({ pr: true });
  expect(landed.notes).toContainEqual(expect.stringMatching(/holds local\.json, which may be private/));
});
