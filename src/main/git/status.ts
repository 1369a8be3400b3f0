import { fileSystemOf } from '../system/file-system';
import { splitFields } from '../system/file-system/names';
import { resolve } from './history';
import { FATAL, type Git } from './runner';
import { entryOf, type Entry } from './trees';

/** Questions about a checkout. */

export interface Layout {
  /** The root of the checkout. */
  top: string;
  /** The way from there to where git ran: empty, or with a slash at its end. */
  prefix: string;
  gitDir: string;
  /** What all worktrees of the repository share. */
  commonDir: string;
  objectFormat: string;
}

/** Null outside a checkout. */
export async function layoutOf(git: Git): Promise<Layout | null> {
  const asked = ['--show-toplevel', '--git-dir', '--git-common-dir', '--show-object-format', '--show-prefix'];
  const printed = await git.ask(['rev-parse', '--path-format=absolute', ...asked], FATAL);
  if (printed === null) return null;
  const [top = '', gitDir = '', commonDir = '', objectFormat = '', prefix = ''] = printed.split('\n');
  return { top, prefix, gitDir, commonDir, objectFormat };
}

/** A tracked file that differs from `HEAD`, in the index or on the disk. */
export interface Dirty {
  inHead: Entry | null;
  inIndex: Entry | null;
  /** The file on the disk differs from the index. */
  isUnstaged: boolean;
  isUnmerged: boolean;
}

export interface Head {
  /** Null before the first commit. */
  commit: string | null;
  /** Null on a detached `HEAD`. */
  branch: string | null;
}

export const branchOf = async (git: Git): Promise<Head['branch']> =>
  (await git.line(['branch', '--show-current'])) || null;

export async function headOf(git: Git): Promise<Head> {
  const [commit, branch] = await Promise.all([resolve(git, 'HEAD'), branchOf(git)]);
  return { commit, branch };
}

export interface Status extends Head {
  dirty: Map<string, Dirty>;
  /** A nested repository ends with a slash. */
  untracked: string[];
  /** The paths that an ignore rule names. A folder ends with a slash. */
  ignored: string[];
}

export interface StatusOptions {
  pathspecs?: string[];
  /** Whether uncommitted work inside a submodule makes it dirty. */
  insideSubmodules?: boolean;
  /** Leaves out the files that are on the disk as they are in the index. */
  onlyUnstaged?: boolean;
}

const ONLY_STAGED = /(?<=\0)1 .\. [^\0]+\0/g;
const CHANGED = /^1 .(.) \S+ (\d+) (\d+) \d+ (\w+) (\w+) (.+)/s;

export async function statusOf(
  git: Git,
  { pathspecs = [], insideSubmodules, onlyUnstaged }: StatusOptions = {},
): Promise<Status> {
  const flags = [
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
  ];
  const submodules = `--ignore-submodules=${insideSubmodules ? 'none' : 'dirty'}`;
  const status: Status = { commit: null, branch: null, dirty: new Map(), untracked: [], ignored: [] };
  const printed = await git.text(['status', ...flags, '--ignored=matching', submodules, '--', ...pathspecs]);
  for (const line of splitFields(onlyUnstaged ? printed.replace(ONLY_STAGED, '') : printed)) {
    if (line.startsWith('?')) status.untracked.push(line.slice(2));
    else if (line.startsWith('!')) status.ignored.push(line.slice(2));
    else if (line.startsWith('1')) {
      const [, onDisk, headMode, indexMode, headId, indexId, path = ''] = CHANGED.exec(line) ?? [];
      status.dirty.set(path, {
        inHead: entryOf(headMode, headId),
        inIndex: entryOf(indexMode, indexId),
        isUnstaged: onDisk !== '.',
        isUnmerged: false,
      });
    } else {
      const words = line.split(' ');
      const [kind, name, value = ''] = words;
      if (name === 'branch.oid' && value !== '(initial)') status.commit = value;
      if (name === 'branch.head' && value !== '(detached)') status.branch = value;
      if (kind === 'u')
        status.dirty.set(words.slice(10).join(' '), {
          inHead: null,
          inIndex: null,
          isUnstaged: true,
          isUnmerged: true,
        });
    }
  }
  return status;
}

export async function unmergedIn(git: Git): Promise<string[]> {
  const stages = await git.fields(['ls-files', '-z', '--unmerged', '--full-name', '--', ':/']);
  return [...new Set(stages.map((line) => line.slice(line.indexOf('\t') + 1)))];
}

export type Unfinished = 'rebase' | 'merge' | 'cherry-pick' | 'revert' | 'bisect';

const MARKED_BY_FILE = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  BISECT_LOG: 'bisect',
} as const;

/** What the checkout is in the middle of. */
export async function unfinishedIn(git: Git, gitDir: string): Promise<Unfinished | null> {
  const [stats, picking, reverting] = await Promise.all([
    fileSystemOf(git.machine).stat(Object.keys(MARKED_BY_FILE).map((name) => `${gitDir}/${name}`)),
    // Under reftable these two are no files.
    resolve(git, 'CHERRY_PICK_HEAD'),
    resolve(git, 'REVERT_HEAD'),
  ]);
  const marked = Object.values(MARKED_BY_FILE).find((_, index) => stats[index]);
  return marked ?? (picking ? 'cherry-pick' : reverting ? 'revert' : null);
}

export async function hasIdentity(git: Git): Promise<boolean> {
  return (
    (await git.with({ config: ['user.useConfigOnly=true'] }).ask(['var', 'GIT_AUTHOR_IDENT'], FATAL)) !== null
  );
}

/** Where a worktree stands. Git knows even if its folder is gone. Null if it does not know the worktree. */
export async function headOfWorktree(
  git: Git,
  path: string,
): Promise<{ commit: string; branch: string | null } | null> {
  const listed = (await git.text(['worktree', 'list', '--porcelain'])).split('\n\n');
  const entry = listed.find((lines) => lines.startsWith(`worktree ${path}\n`)) ?? '';
  // All zeros is no commit, as when git was killed while it made the worktree.
  const commit = /^HEAD (?!0+$)(\w+)$/m.exec(entry)?.[1];
  return commit ? { commit, branch: /^branch refs\/heads\/(.+)$/m.exec(entry)?.[1] ?? null } : null;
}

/** In any of the repository's worktrees. */
export async function isCheckedOut(git: Git, branch: string): Promise<boolean> {
  return (await git.lines(['worktree', 'list', '--porcelain'])).includes(`branch refs/heads/${branch}`);
}
