import { expect, test } from 'vitest';
import { morning } from '../../../../test/support/morning';
import { parseAddress } from '../../forge/repository';
import { changed, update } from '../../goals/record/record';
import { startPointOf } from '../worktree/start-point';

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n';
const PR = { pr: true };

async function onGitHub() {
  const project = morning({ 'a.txt': LINES, 'b.txt': 'b\n' });
  const github = await project.addOrigin();
  const there = (...args: string[]) => github.git('ann/app', ...args);
  return { project, github, there };
}

test('it pushes one branch, opens a draft, and leaves the local branch alone', async () => {
  const { project, github, there } = await onGitHub();
  const goal = await project.night({ worktree: true, work: 'echo 10 >> a.txt' });
  const { landed, worktree } = await goal.land({ ...PR, draft: true, message: 'Count on\n\nWhy' });
  expect(github.pulls).toMatchObject([
    { head: 'ann:goal/fix-the-parser-goal1', base: 'main', title: 'Count on', draft: true },
  ]);
  expect(landed.pullRequest).toBe('http://github.localhost/ann/app/pull/1');
  expect([there('rev-parse', landed.branch), project.sh(`git rev-parse ${landed.branch}`)]).toEqual([
    landed.commit,
    landed.commit,
  ]);
  expect(project.sh('git log --format=%s')).toBe('Start');
  expect(worktree.removed).toBe(true);
});

test('a conflicting commit that was never fetched stops it, and the agent resolves that', async () => {
  const { project, github, there } = await onGitHub();
  const goal = await project.night({ worktree: true, work: 'sed -i s/1/ours/ a.txt' });
  github.push('main', 'sed -i s/1/theirs/ a.txt');
  await expect(goal.land(PR)).rejects.toThrow('conflicts with main in a.txt');
  expect(there('branch')).toBe('* main');
  await goal.resolve();
  await goal.goesOn(['agent', "sed -i '/^[<=>]/d' a.txt"]);
  const { landed } = await goal.land(PR);
  expect(there('show', `${landed.branch}:a.txt`)).toMatch(/^ours\ntheirs\n2\n/);
  expect(there('rev-parse', `${landed.branch}^`)).toBe(there('rev-parse', 'main'));
});

test('two goals in one folder get two pull requests, and their work moves out of it', async () => {
  const { project, github, there } = await onGitHub();
  const first = await project.night({ work: 'sed -i s/1/one/ a.txt; echo new > new.txt; git add new.txt' });
  const second = await project.night({ work: 'sed -i s/9/nine/ a.txt' });
  project.sh('sed -i s/5/mine/ a.txt');
  for (const [goal, files, lines] of [
    [first, 'a.txt\nnew.txt', LINES.replace('1', 'one')],
    [second, 'a.txt', LINES.replace('9', 'nine')],
  ]) {
    const { branch } = (await goal.land(PR)).landed;
    expect(there('diff', '--name-only', 'main', branch)).toBe(files);
    expect(`${there('show', `${branch}:a.txt`)}\n`).toBe(lines);
  }
  expect(github.pulls).toHaveLength(2);
  expect(project.sh('git status --porcelain -b')).toBe('## main\n M a.txt');
  expect(project.read('a.txt')).toBe(LINES.replace('5', 'mine'));
  expect(await first.files()).toEqual(['modified a.txt', 'added new.txt']);

  await first.reopen();
  await project.app().loop.resultOf(first.id);
  expect(project.read('a.txt')).toBe(LINES.replace('5', 'mine').replace('1', 'one'));
  await first.goesOn(['agent', 'echo more >> new.txt']);
  const { branch } = (await first.land(PR)).landed;
  expect(there('diff', '--name-only', `${branch}^`, branch)).toBe('new.txt');
  expect(github.pulls).toHaveLength(2);
  expect(project.sh('git status --porcelain')).toBe(' M a.txt');
});

test.each([false, true])('the base is the branch that it began on (worktree: %s)', async (worktree) => {
  const { project, github } = await onGitHub();
  project.sh('git switch -qc next; git push -q origin next');
  const goal = await project.night({ worktree, work: 'echo 10 >> a.txt' });
  project.sh('git switch -qc my-feature; git push -q origin my-feature');
  await expect(goal.land({ ...PR, base: 'nxet' })).rejects.toThrow('origin has no branch nxet');
  await goal.land(PR);
  expect(github.pulls[0].base).toBe('next');
});

test("someone's push to the branch stays, with what it takes out, and so does the pull request with its edits", async () => {
  const { project, github, there } = await onGitHub();
  const work = 'sed -i s/1/one/ a.txt; echo more >> b.txt; echo new > new.txt';
  const goal = await project.night({ worktree: true, work });
  const { branch, pullRequest } = (await goal.land(PR)).landed;
  github.push(branch, 'sed -i s/9/bob/ a.txt; echo b > b.txt; rm new.txt');
  github.pulls[0].body = 'Edited by hand.';
  await goal.reopen();
  await project.app().loop.resultOf(goal.id);
  await goal.goesOn(['agent', 'sed -i s/5/five/ a.txt']);
  expect((await goal.land(PR)).landed.pullRequest).toBe(pullRequest);
  expect(there('show', `${branch}:a.txt`)).toBe('one\n2\n3\n4\nfive\n6\n7\n8\nbob');
  expect(there('diff', '--name-only', 'main', branch)).toBe('a.txt');
  expect(github.pulls).toMatchObject([{ body: 'Edited by hand.' }]);
});

test('what a reviewer took out of a merged pull request is not in the next one', async () => {
  const { project, github, there } = await onGitHub();
  const work = 'sed -i s/1/one/ a.txt; echo more >> b.txt; echo new > new.txt';
  const goal = await project.night({ worktree: true, work });
  github.push((await goal.land(PR)).landed.branch, 'sed -i s/9/bob/ a.txt; echo b > b.txt; rm new.txt');
  github.merge(1);
  project.app().goals.commit(changed(update(goal.record(), { pullRequest: { state: 'merged' } })));
  await goal.reopen();
  await project.app().loop.resultOf(goal.id);
  await goal.goesOn(['agent', 'sed -i s/5/five/ a.txt']);
  const { branch, pullRequest } = (await goal.land(PR)).landed;
  expect(pullRequest).toMatch(/pull\/2$/);
  expect(there('diff', '--name-only', 'main', branch)).toBe('a.txt');
  expect(there('show', `${branch}:a.txt`)).toBe('one\n2\n3\n4\nfive\n6\n7\n8\nbob');
});

async function afterMerge(inReview?: string) {
  const { project, github, there } = await onGitHub();
  const goal = await project.night({ worktree: true, work: 'sed -i s/1/one/ a.txt; echo new > new.txt' });
  const { branch } = (await goal.land({ ...PR, keep: true })).landed;
  if (inReview) github.push(branch, inReview);
  github.merge(1);
  project.app().goals.commit(changed(update(goal.record(), { pullRequest: { state: 'merged' } })));
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more >> b.txt']);
  const filesLanded = async () => there('diff', '--name-only', 'main', (await goal.land(PR)).landed.branch);
  return { project, github, goal, filesLanded };
}

test('the follow-up of a merge that was reverted holds the whole change', async () => {
  const { github, filesLanded } = await afterMerge();
  github.push('main', 'git revert -n HEAD');
  expect(await filesLanded()).toBe('a.txt\nb.txt\nnew.txt');
});

test('the follow-up of a reverted merge follows a file that was renamed afterwards', async () => {
  const { github, filesLanded } = await afterMerge();
  github.push('main', 'git revert -n HEAD');
  github.push('main', 'git mv a.txt moved.txt');
  expect(await filesLanded()).toBe('b.txt\nmoved.txt\nnew.txt');
});

test('a reverted merge whose line was changed afterwards is a conflict, and not left out in silence', async () => {
  const { github, filesLanded } = await afterMerge();
  github.push('main', 'git revert -n HEAD');
  github.push('main', 'sed -i s/1/theirs/ a.txt');
  await expect(filesLanded()).rejects.toThrow('conflicts with main in a.txt');
});

test('what a reviewer took out stays out of a follow-up that is landed a second time', async () => {
  const { project, github, goal, filesLanded } = await afterMerge('sed -i s/one/ONE/ a.txt; rm new.txt');
  project.hook('pre-push', `rm -f '${project.home}/gh/hosts.yml'`);
  await expect(goal.land(PR)).rejects.toThrow('is pushed, but no pull request was opened');
  project.hook('pre-push', '');
  github.signIn();
  expect(await filesLanded()).toBe('b.txt');
});

test.each([
  ['merge', 'merged', 'trial'],
  ['close', 'closed', 'push'],
])('a %s, which leaves it %s during the %s, opens no second pull request', async (end, state, during) => {
  const { project, github, there } = await onGitHub();
  const wait = `[ ! -e ~/hold ] || { touch ~/waits; while [ -e ~/hold ]; do sleep 0.05; done; }`;
  if (during === 'push') project.hook('pre-push', wait);
  const goal = await project.night({
    worktree: true,
    work: 'echo 10 >> a.txt',
    check: during === 'trial' && wait,
  });
  const { branch, commit } = (await goal.land({ ...PR, keep: true })).landed;
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more >> b.txt']);
  project.sh('touch ~/hold');
  const landing = goal.land({ ...PR, follow: true });
  await expect.poll(() => project.sh('ls ~'), { timeout: 30_000 }).toContain('waits');
  github[end](1);
  project.sh('rm ~/hold');
  await expect(landing).rejects.toThrow(`was ${state} before this work reached it`);
  expect(goal.view()).toMatchObject({ landed: null, pr: false, pullRequest: { state } });
  expect([github.pulls.length, there('rev-parse', branch) === commit]).toEqual([1, during === 'trial']);

  const { landed } = await goal.land(PR);
  expect([landed.pullRequest.at(-1), there('show', `${landed.branch}:b.txt`)]).toEqual(['2', 'b\nmore']);
});

test('a pull request that replaces a closed one describes all that it holds', async () => {
  const { project, github } = await onGitHub();
  const goal = await project.night({ worktree: true, work: 'echo 10 >> a.txt' });
  await goal.land({ ...PR, keep: true, message: 'Count to ten', description: 'It stopped at nine.' });
  github.close(1);
  project.app().goals.commit(changed(update(goal.record(), { pullRequest: { state: 'closed' } })));
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more >> b.txt']);
  await goal.land({ ...PR, message: 'Say more', description: 'It says more too.' });
  const { title, body } = github.pulls[1];
  expect([title, body.split('---').length]).toEqual(['Count to ten', 2]);
  expect(body).toMatch(/^It stopped at nine.\n\nIt says more too.\n\n---/);
});

test.each([
  [true, ''],
  [false, ' M b.txt'],
])('a goal goes on while the person has its branch checked out (worktree: %s)', async (worktree, status) => {
  const { project, there } = await onGitHub();
  const goal = await project.night({ worktree, work: 'echo 10 >> a.txt' });
  const { branch, commit } = (await goal.land(PR)).landed;
  project.sh(`git switch -q ${branch}`);
  await goal.reopen();
  await project.app().loop.resultOf(goal.id);
  await goal.goesOn(['agent', 'echo more >> b.txt']);
  await goal.land(PR);
  expect(there('show', `${branch}:b.txt`)).toBe('b\nmore');
  expect([project.sh('git rev-parse HEAD'), project.sh('git status --porcelain')]).toEqual([commit, status]);
});

test('a push that is refused is final, and a pull request that opens late is not named for a merge', async () => {
  const { project, github } = await onGitHub();
  const goal = await project.night({ objective: 'Reconnect', worktree: true, work: 'echo 10 >> a.txt' });
  project.hook('pre-push', 'cat >&2; exit 1');
  await expect(goal.land(PR)).rejects.toThrow('goal/reconnect');
  expect(goal.record().failedLanding.mayPass).toBe(false);

  project.hook('pre-push', `rm -f '${project.home}/gh/hosts.yml'`);
  await expect(goal.land(PR)).rejects.toThrow('is pushed, but no pull request was opened');
  project.hook('pre-push', '');
  github.signIn();
  github.push('main', 'echo c > c.txt');
  await goal.land(PR);
  expect(github.pulls).toMatchObject([{ title: 'Reconnect' }]);
});

test('a base that conflicts with the pushed branch is merged, and a later change to those lines lands too', async () => {
  const { project, github, there } = await onGitHub();
  const goal = await project.night({ worktree: true, work: 'sed -i s/1/ours/ a.txt' });
  const { branch, commit } = (await goal.land(PR)).landed;
  const goesOn = async (script: string) => {
    await goal.reopen();
    await project.app().loop.resultOf(goal.id);
    await goal.goesOn(['agent', script]);
  };
  github.push(branch, 'echo bob > bob.txt');
  github.push('main', 'sed -i s/1/theirs/ a.txt; echo c > c.txt');
  await goesOn('echo more >> b.txt');
  await expect(goal.land(PR)).rejects.toThrow('conflicts with main in a.txt');
  await goal.resolve();
  await goal.goesOn(['agent', 'echo again >> b.txt']);
  await expect(goal.land(PR)).rejects.toThrow('Conflict markers are still in a.txt');
  await goal.reopen();
  await goal.goesOn(['agent', "sed -i '/^[<=>]/d' a.txt"]);
  await goal.land(PR);
  expect(there('diff', '--name-only', 'main', branch)).toBe('a.txt\nb.txt\nbob.txt');
  for (const older of ['main', commit]) expect(there('merge-base', '--is-ancestor', older, branch)).toBe('');

  await goesOn('sed -i s/ours/OURS/ a.txt');
  await goal.land(PR);
  expect(there('show', `${branch}:a.txt`)).toMatch(/^OURS\ntheirs\n2\n/);
  expect(await goal.files()).toEqual(['modified a.txt', 'modified b.txt']);
});

test.each([
  { fork: 'origin', rename: 'git remote rename origin upstream' },
  { fork: 'mine', rename: 'git config remote.pushDefault mine' },
])('it pushes to the fork $fork, and opens the pull request upstream', async ({ fork, rename }) => {
  const { project, github, there } = await onGitHub();
  project.sh(rename);
  github.addRemote(project.root, fork, 'fay/app');
  github.push('main', 'echo c > c.txt');
  const goal = await project.night({ worktree: true, work: 'echo 10 >> a.txt' });
  const { branch, pullRequest } = (await goal.land(PR)).landed;
  expect(pullRequest).toContain('/ann/app/');
  expect(github.pulls[0].head).toBe(`fay:${branch}`);
  expect(there('branch')).toBe('* main');
});

test('a gh that is signed out is named before anything changes, and before a goal starts', async () => {
  const { project, github, there } = await onGitHub();
  const goal = await project.night({ work: 'echo 10 >> a.txt' });
  github.signIn(false);
  const before = project.snapshot();
  const advice = 'gh auth login --hostname github.localhost';
  expect((await goal.preview(PR)).problem).toContain(advice);
  await expect(goal.land(PR)).rejects.toThrow(advice);
  await expect(startPointOf(project.app().link, project.root, PR)).rejects.toThrow(advice);
  expect([project.snapshot(), there('branch')]).toEqual([before, '* main']);
});

test('a remote that is not on GitHub gets the branch, and no request goes anywhere', async () => {
  const { project, github, there } = await onGitHub();
  project.sh('git remote set-url origin ~/ann/app.git');
  const { landed } = await (await project.night({ worktree: true, work: 'echo 10 >> a.txt' })).land(PR);
  expect(landed).toMatchObject({ pullRequest: null, pushed: { remote: 'origin', base: 'main' } });
  expect(there('rev-parse', landed.branch)).toBe(landed.commit);
  expect(github.requests).toEqual([]);
});

test('a goal starts from its base, which is fetched for a pull request', async () => {
  const { project, github, there } = await onGitHub();
  const startPoint = (terms) => startPointOf(project.app().link, project.root, terms);
  github.push('main', 'echo c > c.txt');
  expect(await startPoint({ base: 'main' })).toBe(project.sh('git rev-parse HEAD'));
  expect(await startPoint(PR)).toBe(there('rev-parse', 'main'));
  await expect(startPoint({ base: 'nope' })).rejects.toThrow('no branch or commit "nope"');
});

test.each([
  ['git@github.com:ann/app.git', 'github.com ann/app true'],
  ['ssh://git@ssh.github.com:443/ann/my.app', 'ssh.github.com ann/my.app true'],
  ['https://ann:secret@GitHub.com/ann/app/', 'github.com ann/app false'],
  ['/srv/ann/app.git', ''],
  ['srv/ann/app.git', ''],
  ['C:/ann/app', ''],
])('the remote %s', (address, parts) => {
  expect(Object.values(parseAddress(address) ?? {}).join(' ')).toBe(parts);
});

test('a follower lands again, though its store has shrunk since it carried the first goal', async () => {
  const { project, github, there } = await onGitHub();
  const first = await project.night({ worktree: true, work: 'echo 10 >> a.txt; echo KEY=1 > .env' });
  const goal = await project.night({ worktree: true, after: first.id, work: 'echo c > c.txt' });
  await first.reopen();
  await first.goesOn(['agent', 'echo 11 >> a.txt']);
  github.push('main', 'sed -i s/2/two/ a.txt');
  await goal.land({ ...PR, keep: true });
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more >> c.txt']);
  const { landed } = await goal.land(PR);
  expect(there('show', `${landed.branch}:c.txt`)).toBe('c\nmore');
});

test('a pushed line that the person has written over leaves the pull request', async () => {
  const { project, there } = await onGitHub();
  const goal = await project.night({ worktree: true, work: 'echo BAD >> a.txt; echo good >> b.txt' });
  await goal.land({ ...PR, keep: true });
  goal.sh('sed -i s/BAD/FIXED/ a.txt');
  await goal.reopen();
  await goal.goesOn(['agent', 'echo more > m.txt']);
  expect((await goal.preview(PR)).takenBack).toEqual(['a.txt']);
  const { landed } = await goal.land(PR);
  expect(there('diff', '--name-only', 'main', landed.branch)).toBe('b.txt\nm.txt');
});

test("a conflict in a file that the agent renamed and committed is not put down to the person's work", async () => {
  const { project, github } = await onGitHub();
  const goal = await project.night({
    work: 'git mv a.txt c.txt; sed -i s/1/ours/ c.txt; git commit -qam Agent',
  });
  github.push('main', 'sed -i s/1/theirs/ a.txt');
  await expect(goal.land(PR)).rejects.toThrow('conflicts with main in c.txt');
});
