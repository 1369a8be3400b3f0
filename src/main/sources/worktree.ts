import { posix } from 'node:path';
import type { WorktreeStatus } from '../../shared/commands/sources';
import { Refusal } from '../../shared/errors';
import type { Worktree } from '../../shared/goal';
import type { Link } from '../opencode/link';
import type { DataFolder } from '../storage/data-folder';

const GIT_TIMEOUT_MS = 10 * 60_000;
const GIT_OUTPUT_CHARS = 4_000_000;
const SLUG_CHARS = 40;

export interface WorktreeRequest {
  goalId: string;
  title: string;
  directory: string;
  setup: string | null | undefined;
  link: Link;
  folder: DataFolder;
}

/** Branches from the checkout's last commit. Asked again for the same goal, it returns the same worktree. */
export async function createWorktree(
  request: WorktreeRequest,
): Promise<{ worktree: Worktree; directory: string }> {
  const { goalId, title, directory, setup, link, folder } = request;
  const { repository, subfolder } = await locateCheckout(link, directory);
  const branch = branchName(title, goalId);
  // The data folder is of no use to a server on another machine.
  const place = link.remote ? `${repository}.worktrees/${goalId}` : folder.path('worktrees', goalId);
  if (!(await link.folderExists(place))) {
    await git(link, repository, ['worktree', 'add', '--quiet', '-B', branch, place, 'HEAD']);
  }
  const path = await git(link, place, ['rev-parse', '--show-toplevel']);
  const baseCommit = await git(link, place, ['rev-parse', 'HEAD']);
  const worktree = { branch, path, repository, baseCommit, setup: setup?.trim() || null, removed: false };

  const workingDirectory = posix.join(path, subfolder);
  if (await link.folderExists(workingDirectory)) return { worktree, directory: workingDirectory };
  await discardWorktree(worktree, link);
  throw new Refusal(
    'invalid',
    `Nothing in ${directory} is committed, so a worktree lacks it. Commit it first.`,
  );
}

/** Removes the folder and the branch, whatever they hold. */
export async function discardWorktree(worktree: Worktree, link: Link): Promise<void> {
  const { repository, path, branch } = worktree;
  const listed = await git(link, repository, ['worktree', 'list', '--porcelain']);
  if (listed.split('\n').includes(`worktree ${path}`)) {
    await git(link, repository, ['worktree', 'remove', '--force', path]);
  }
  if (await branchExists(worktree, link)) await git(link, repository, ['branch', '-D', branch]);
}

export async function worktreeStatus(worktree: Worktree, link: Link): Promise<WorktreeStatus> {
  const { repository, path, branch, removed } = worktree;
  if (removed) return { branch, path, removed, uncommittedFiles: 0, unmergedCommits: 0, mergeCommands: [] };

  const present = await link.folderExists(path);
  const changes = present ? await git(link, path, ['status', '--porcelain', '--untracked-files=all']) : '';
  const uncommittedFiles = changes === '' ? 0 : changes.split('\n').length;

  const tips = (await branchExists(worktree, link)) ? [`refs/heads/${branch}`] : [];
  // The agent may have left the branch, and commits on a detached head go with the folder.
  if (present) tips.push(await git(link, path, ['rev-parse', 'HEAD']));
  const notMerged = ['--not', 'HEAD', worktree.baseCommit, '--'];
  const unmergedCommits = Number(await git(link, repository, ['rev-list', '--count', ...tips, ...notMerged]));

  const inFolder = (folder: string): string => `git -C ${quoted(folder, link)}`;
  const commit = [`${inFolder(path)} add --all`, `${inFolder(path)} commit -m ${branch}`];
  const mergeCommands = uncommittedFiles > 0 ? commit : [];
  if (uncommittedFiles + unmergedCommits > 0) mergeCommands.push(`${inFolder(repository)} merge ${branch}`);
  return { branch, path, removed, uncommittedFiles, unmergedCommits, mergeCommands };
}

export async function locateCheckout(
  link: Link,
  directory: string,
): Promise<{ repository: string; subfolder: string }> {
  const advice = `A worktree needs a git repository with at least one commit, which ${directory} is not in.`;
  const output = await git(
    link,
    directory,
    ['rev-parse', '--show-toplevel', '--show-prefix', 'HEAD'],
    advice,
  );
  const [repository = '', prefix = ''] = output.split('\n');
  return { repository, subfolder: prefix.replace(/\/$/, '') };
}

async function branchExists({ repository, branch }: Worktree, link: Link): Promise<boolean> {
  return (await git(link, repository, ['for-each-ref', `refs/heads/${branch}`])) !== '';
}

function branchName(title: string, goalId: string): string {
  const slug = title.normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase().slice(0, SLUG_CHARS);
  return `goal/${[...(slug.match(/[a-z0-9]+/g) ?? []), goalId].join('-')}`;
}

/** For a command line that the person will paste into a shell. */
function quoted(path: string, link: Link): string {
  if (/^[\w./:-]+$/.test(path)) return path;
  return process.platform === 'win32' && !link.remote ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

async function git(link: Link, cwd: string, args: string[], advice?: string): Promise<string> {
  const result = await link.shell.exec('git', args, {
    cwd,
    timeoutMs: GIT_TIMEOUT_MS,
    maxOutputChars: GIT_OUTPUT_CHARS,
  });
  if (result.exitCode === 0) return result.output.trimEnd();
  const cause = result.timedOut ? 'It took over ten minutes.' : result.stderr.trim().split('\n')[0];
  throw new Refusal('invalid', `${advice ?? `"git ${args.join(' ')}" failed in ${cwd}.`} ${cause}`.trim());
}
