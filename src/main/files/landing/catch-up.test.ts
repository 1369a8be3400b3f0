import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';

const FILES = { 'a.txt': '1\n2\n3\n4\n5\n6\n7\n8\n', 'b.txt': 'b\n', 'c.txt': 'c\n' };

test('a staged line that the person has edited since is not staged again, once their edits have landed', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  project.sh('sed -i s/^1/staged/ a.txt; git add a.txt; sed -i s/^staged/mine/ a.txt');
  await goal.land({ withMyEdits: true });
  expect(project.sh('git show HEAD:a.txt | head -1; git status --porcelain')).toBe('mine');
});

test("what is staged in a left-out file stays, where the person's other edits land", async () => {
  const project = morning({ ...FILES, 'b.txt': FILES['a.txt'] });
  const goal = await project.night({ work: 'echo 9 >> a.txt; sed -i s/1/one/ b.txt; git commit -qam Agent' });
  project.sh('sed -i s/2/staged/ b.txt; git add b.txt; sed -i s/staged/mine/ b.txt');
  await goal.land({ withMyEdits: true, without: ['b.txt'] });
  expect(project.sh('git show :b.txt')).toContain('staged');
});

test("the person's staged line stays staged, and no half of the agent's work, where the agent staged the file too", async () => {
  const project = morning(FILES);
  project.sh('sed -i s/1/staged/ a.txt; git add a.txt');
  const goal = await project.night({ work: 'echo 9 >> a.txt; echo x >> b.txt; git add -u; echo y >> b.txt' });
  await goal.land();
  expect(project.sh('git status --porcelain; git show :a.txt | head -1')).toBe('M  a.txt\nstaged');
});

test("a draft that the agent staged and rewrote in one turn is not left for the person's next commit", async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: 'echo draft >> a.txt; echo draft > new.txt; git add -A; sed -i s/draft/final/ a.txt new.txt',
  });
  await goal.land();
  expect(project.sh('git status --porcelain; git show HEAD:new.txt')).toBe('final');
});

test("a version that the person staged over the agent's, after its turn, stays staged", async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  project.sh('sed -i s/1/mine/ a.txt; git add a.txt; sed -i s/mine/1/ a.txt');
  await goal.land();
  expect(project.sh('git show :a.txt | head -1; git show HEAD:a.txt | head -1')).toBe('mine\n1');
});

test("the index can be committed where it keeps the person's work that the agent staged with a reverted round", async () => {
  const project = morning(FILES);
  project.sh('sed -i s/1/mine/ a.txt');
  const goal = await project.night({ work: ['echo 9 >> a.txt; git add a.txt', 'echo x >> b.txt'] });
  await goal.undo({ kind: 'revert', round: 1 });
  await goal.land();
  expect(project.sh('git commit -qm Mine; git show HEAD:a.txt')).toBe('mine\n2\n3\n4\n5\n6\n7\n8');
});

const ONLY_STAGED = 'sed -i s/1/mine/ a.txt; git add a.txt; sed -i s/mine/1/ a.txt';

test('a version that the person staged between two turns stays staged', async () => {
  const project = morning(FILES);
  const goal = await project.night({ work: 'echo 9 >> a.txt' });
  project.sh(ONLY_STAGED);
  await goal.reopen();
  await goal.goesOn(['agent', 'echo x >> b.txt']);
  await goal.land();
  expect(project.sh('git show :a.txt | head -1; git show HEAD:a.txt | head -1')).toBe('mine\n1');
});

test('a version that the person had staged stays staged, though the agent stashed it for a while', async () => {
  const project = morning(FILES);
  project.sh(ONLY_STAGED);
  const goal = await project.night({ work: 'echo 9 >> a.txt; git stash -q; git stash pop -q --index' });
  await goal.land();
  expect(project.sh('git show :a.txt | head -1; git show HEAD:a.txt | head -1')).toBe('mine\n1');
});

test("the agent's draft is not left staged where the person has edited the file since", async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: 'echo 9 >> a.txt; git add -A; echo 10 >> a.txt',
    steps: [['person', 'sed -i s/^1$/mine/ a.txt']],
  });
  await goal.land();
  expect(project.sh('git diff --cached; git diff --name-only')).toBe('a.txt');
});

test.each([false, true])(
  'a left-out file stays staged only where the person staged it, with a pull request: %s',
  async (pr) => {
    const project = morning(FILES);
    await project.addOrigin();
    const goal = await project.night({
      work: 'echo 9 >> a.txt; echo x >> b.txt; echo KEY=1 > .env; git add -A; echo y >> c.txt',
    });
    project.sh('git add c.txt');
    await goal.land({ pr, without: ['b.txt', 'c.txt'] });
    expect(project.sh('git diff --cached --name-only')).toBe('c.txt');
    expect(project.sh('cat .env b.txt')).toBe('KEY=1\nb\nx');
  },
);

test('a staged rename that is left out stays whole', async () => {
  const project = morning(FILES);
  const goal = await project.night({
    work: 'echo x >> b.txt; echo 9 >> a.txt; git mv a.txt d.txt; git add d.txt',
  });
  await goal.land({ without: ['d.txt'] });
  expect(project.sh('git status --porcelain')).toBe('R  a.txt -> d.txt');
});

test.each([
  ['git rm -q a.txt; echo other > d.txt', 'a.txt\nc.txt\nd.txt'],
  ['git mv a.txt d.txt', 'c.txt\nd.txt'],
])(
  'left-out work that takes a file away stays staged as a whole, but no secret: %s',
  async (work, staged) => {
    const project = morning(FILES);
    const goal = await project.night({
      work: `echo x >> b.txt; ${work}; echo d.txt > c.txt; echo KEY=1 > .env; git add -A`,
    });
    await goal.land({ without: ['a.txt', 'c.txt', 'd.txt'] });
    expect(project.sh('git diff --cached --name-only')).toBe(staged);
  },
);

test('a left-out secret is unstaged also where git takes it for a renamed file', async () => {
  const project = morning({ ...FILES, 'env.example': 'A=1\nB=2\nC=3\nD=4\nE=5\nF=6\n' });
  const goal = await project.night({
    work: 'echo x >> b.txt; git mv env.example .env; echo KEY=1 >> .env; git add -A',
  });
  await goal.land({ without: ['env.example', '.env'] });
  expect(project.sh('git status --porcelain; tail -n1 .env')).toBe('D  env.example\n?? .env\nKEY=1');
});

test('an edit that the goal found, and staged with its own, stays staged', async () => {
  const project = morning({ 'a.txt': '1\n2\n3\n4\n5\n', 'b.txt': 'b\n' });
  project.sh('echo mine >>a.txt');
  const goal = await project.night({ work: 'sed -i 1s/1/one/ a.txt; git add -u' });
  await goal.land();
  expect(project.sh('git status --porcelain; git show :a.txt | tail -n1')).toBe('M  a.txt\nmine');
});
