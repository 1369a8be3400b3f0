import type { Git } from './runner';
import { STAND_IN } from './trees';

/** Questions about commits. */

const MAX_REFLOG_ENTRIES = 5000;

/** Null where there is no such thing. */
export const resolve = (git: Git, name: string): Promise<string | null> =>
  git.ask(['rev-parse', '--verify', '--quiet', '--end-of-options', name]);

export const treeOf = (git: Git, commit: string): Promise<string> =>
  git.line(['rev-parse', `${commit}^{tree}`]);

export const tipOf = (git: Git, branch: string): Promise<string | null> =>
  resolve(git, `refs/heads/${branch}`);

export const exists = async (git: Git, commit: string): Promise<boolean> =>
  (await resolve(git, `${commit}^{commit}`)) !== null;

/** A commit that git has pruned is in no history. */
export async function contains(git: Git, tip: string, commit: string): Promise<boolean> {
  if (tip === commit) return true;
  return (
    (await exists(git, commit)) && (await git.ask(['merge-base', '--is-ancestor', commit, tip])) !== null
  );
}

/**
 * What a merge of `commit` into the others starts from. Where both sides have merged the same
 * branch there are several bases, and no single one has all that they share.
 */
export async function mergeBase(git: Git, commit: string, others: string[]): Promise<string | null> {
  const bases = others.length > 0 && (await git.ask(['merge-base', '--all', commit, ...others]));
  if (!bases) return null;
  const [first = '', ...rest] = bases.split('\n');
  let ground = first;
  for (const base of rest) {
    const args = ['merge-tree', '--write-tree', '--allow-unrelated-histories', ground, base];
    const [tree = ''] = (await git.run(args, { answers: [1] })).stdout.toString().split('\n');
    ground = await git
      .with({ env: STAND_IN })
      .line(['commit-tree', '-m', 'merge', '-p', ground, '-p', base, tree]);
  }
  return ground;
}

export interface Commit {
  id: string;
  parents: string[];
}

/** Those that `tips` have and `known` lack, children first. */
export async function commitsIn(
  git: Git,
  tips: string[],
  known: string[],
  flags: string[] = [],
): Promise<Commit[]> {
  if (tips.length === 0) return [];
  const args = ['rev-list', '--parents', '--topo-order', '--ignore-missing', ...flags, '--stdin'];
  // As arguments, 800 commits would pass Windows' limit.
  const revisions = [...tips, ...known.map((each) => `^${each}`)];
  return (await git.lines(args, `${revisions.join('\n')}\n`)).map((line) => {
    const [id = '', ...parents] = line.split(' ');
    return { id, parents };
  });
}

export interface Stamp {
  id: string;
  /** With their time. A rebase, a cherry-pick and an amend keep both. */
  author: string;
  subject: string;
  /** It was committed later than it was written. */
  isRemade: boolean;
}

export async function stampsOf(git: Git, commits: string[]): Promise<Stamp[]> {
  if (commits.length === 0) return [];
  const args = [
    'rev-list',
    '--no-walk',
    '--no-commit-header',
    '--format=%H%x00%ae%x00%at%x00%ct%x00%s',
    '--stdin',
  ];
  return (await git.lines(args, `${commits.join('\n')}\n`)).map((line) => {
    const [id = '', email, written, committed, subject = ''] = line.split('\0');
    return { id, author: `${email} ${written}`, subject, isRemade: written !== committed };
  });
}

export interface ReflogEntry {
  commit: string;
  /** Such as `commit (amend): Fix it`. */
  action: string;
  /** The whole entry, with its time. */
  line: string;
}

/** Where this checkout's `HEAD` has been, newest first. */
export async function reflog(git: Git, most = MAX_REFLOG_ENTRIES): Promise<ReflogEntry[]> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H %gd %gs'];
  const lines = await git.lines(['log', '-g', `-${most}`, ...format, 'HEAD', '--']);
  return lines.map((line) => {
    const [commit = '', , ...words] = line.split(' ');
    return { commit, action: words.join(' '), line };
  });
}

export const branchesWith = (git: Git, commit: string): Promise<string[]> =>
  git.lines(['for-each-ref', '--format=%(refname)', '--contains', commit, 'refs/heads', 'refs/tags']);
