import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openConfStore } from '../storage/conf-store';
import { DataFolder } from '../storage/data-folder';
import { createDisk } from '../storage/disk';
import { createLocalShell } from '../system/local-shell';
import { createWorktree, discardWorktree, worktreeStatus } from './worktree';

const IDENTITY = [
  '-c',
  'user.name=Test',
  '-c',
  'user.email=test@example.invalid',
  '-c',
  'commit.gpgsign=false',
];
const git = (cwd, ...args) =>
  execFileSync('git', [...IDENTITY, ...args], { cwd, stdio: 'pipe' })
    .toString()
    .trim();
const commit = (cwd, message) => git(cwd, 'commit', '--allow-empty', '-m', message);

function setUp({ committed = true, remote = false } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-worktree-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const repository = join(root, "Ann's project");
  git(root, 'init', '--initial-branch=main', repository);
  if (committed) commit(repository, 'Start');
  const folder = new DataFolder(join(root, 'data'), createDisk(openConfStore), Date);
  const shell = createLocalShell({ env: process.env, log: console });
  const link = { shell, remote, folderExists: async (path) => existsSync(path) };
  const create = (more) =>
    createWorktree({
      goalId: 'abcd1234',
      title: 'Café: fix $(it)',
      directory: repository,
      link,
      folder,
      ...more,
    });
  return { repository, link, create };
}

test('asked twice for one goal, it makes one worktree', async () => {
  const { create } = setUp();
  const first = await create();
  expect(first.worktree.branch).toBe('goal/cafe-fix-it-abcd1234');
  expect(await create()).toEqual(first);
});

test("on a remote server it lies beside the repository, not in this machine's data folder", async () => {
  const { create, repository } = setUp({ remote: true });
  expect((await create()).directory).toBe(`${repository}.worktrees/abcd1234`);
});

test('a repository with no commit is refused', async () => {
  await expect(setUp({ committed: false }).create()).rejects.toThrow(/at least one commit/);
});

test('a subfolder that was never committed is refused, and no branch is left', async () => {
  const { create, repository } = setUp();
  mkdirSync(join(repository, 'new'));
  await expect(create({ directory: join(repository, 'new') })).rejects.toThrow(/Commit it first/);
  expect(git(repository, 'branch')).toBe('* main');
});

test('untracked files and commits on a detached head count as unmerged work', async () => {
  const { create, link } = setUp();
  const { worktree } = await create();
  expect(await worktreeStatus(worktree, link)).toMatchObject({ unmergedCommits: 0, mergeCommands: [] });
  git(worktree.path, 'config', 'status.showUntrackedFiles', 'no');
  git(worktree.path, 'checkout', '--detach');
  commit(worktree.path, 'Work');
  writeFileSync(join(worktree.path, 'draft.txt'), '');
  expect(await worktreeStatus(worktree, link)).toMatchObject({ uncommittedFiles: 1, unmergedCommits: 1 });
});

test('a worktree whose folder was deleted by hand still shows its commits, and can be discarded', async () => {
  const { create, link, repository } = setUp();
  const { worktree } = await create();
  commit(worktree.path, 'Work');
  rmSync(worktree.path, { recursive: true });
  const { mergeCommands } = await worktreeStatus(worktree, link);
  await link.shell.run(mergeCommands.join(' && '), {
    cwd: tmpdir(),
    timeoutMs: 30_000,
    maxOutputChars: 1_000,
  });
  expect(git(repository, 'log', '-1', '--format=%s')).toBe('Work');
  await discardWorktree(worktree, link);
  expect(git(repository, 'branch')).toBe('* main');
});
