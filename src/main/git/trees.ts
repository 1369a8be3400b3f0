import { randomUUID } from 'node:crypto';
import { fileSystemOf } from '../system/file-system';
import { decodeNames, joinFields, splitFields } from '../system/file-system/names';
import { batches, pathspecOf } from './paths';
import { GitFailure, type Git } from './runner';

/** Reading and making trees. Nothing here touches a ref, the person's index or a working file. */

export const SUBMODULE_MODE = '160000';
export const LINK_MODE = '120000';
const PLAIN_MODE = '100644';
const NO_MODE = '000000';
const MAX_NAMED_PATHS = 300;

/** One version of a file. */
export interface Entry {
  mode: string;
  id: string;
}

/** What became of one file. Null is no file. */
export interface Edit {
  path: string;
  before: Entry | null;
  after: Entry | null;
}

export type Placed = Pick<Edit, 'path' | 'after'>;

export const versionOf = (entry: Entry | null | undefined): string =>
  entry ? `${entry.mode} ${entry.id}` : '';
export const isSame = (a: Entry | null | undefined, b: Entry | null | undefined): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;
export const isPlainFile = (entry: Entry | null): entry is Entry => entry?.mode.startsWith('100') ?? false;

/** As git prints one, with a mode of zeros for no file. Most share the one string for their mode. */
export const entryOf = (mode = NO_MODE, id = ''): Entry | null =>
  mode === NO_MODE ? null : { mode: mode === PLAIN_MODE ? PLAIN_MODE : mode, id };

/** `like` is any id of the same repository. */
export const emptyTree = (like: string): string =>
  like.length === 40
    ? '4b825dc642cb6eb9a060e54bf8d69288fbee4904'
    : '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321';

export const emptyBlob = (like: string): string =>
  like.length === 40
    ? 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391'
    : '473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813';

/** Reads git's raw format with `-z`, by the line that heads each list. Without one, that is the empty string. */
export function parseEdits(raw: string): Map<string, Edit[]> {
  let edits: Edit[] = [];
  const byHeading = new Map([['', edits]]);
  const record = /:(\d+) (\d+) (\w+) (\w+) \w\0([^\0]+)\0|(\w+(?: \w+)?)[\n\0]/g;
  for (let found; (found = record.exec(raw));) {
    const [, oldMode, newMode, oldId, newId, path, heading = ''] = found;
    if (path) edits.push({ path, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId) });
    else byHeading.set(heading, (edits = []));
  }
  return byHeading;
}

const RAW = ['-r', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];

/** Between trees or commits. */
export async function diffTrees(git: Git, before: string, after: string): Promise<Edit[]> {
  if (before === after) return [];
  return parseEdits(await git.text(['diff-tree', ...RAW, before, after])).get('') ?? [];
}

/** From a tree or a commit to the index. A file that is unmerged counts as gone. */
export async function diffIndex(git: Git, before: string): Promise<Edit[]> {
  const args = ['diff-index', '--cached', '--ita-invisible-in-index', ...RAW, before, '--'];
  return parseEdits(await git.text(args)).get('') ?? [];
}

/** For many pairs of trees, each with a space between. */
export async function diffPairs(git: Git, pairs: string[], flags: string[] = []): Promise<Edit[][]> {
  if (pairs.length === 0) return [];
  const found = parseEdits(
    await git.text(['diff-tree', '--stdin', ...RAW, ...flags], `${pairs.join('\n')}\n`),
  );
  return pairs.map((pair) => {
    const edits = found.get(pair);
    // Git only warns of a tree that it cannot read, and that must not pass for no change.
    if (!edits) throw new GitFailure(`A checkpoint is missing from ${git.place.cwd}`);
    return edits;
  });
}

/** What each commit changed against its first parent. */
export async function editsOfCommits(git: Git, commits: string[]): Promise<Map<string, Edit[]>> {
  if (commits.length === 0) return new Map();
  const args = ['diff-tree', '--stdin', '--root', '--diff-merges=first-parent', ...RAW];
  return parseEdits(await git.text(args, `${commits.join('\n')}\n`));
}

/** All files of a tree, or at least those at and below `paths`. */
export async function listTree(git: Git, tree: string, paths?: string[]): Promise<Map<string, Entry>> {
  if (paths?.length === 0) return new Map();
  const isFew = paths && paths.length <= MAX_NAMED_PATHS && paths.every((path) => path.isWellFormed());
  const entries = new Map<string, Entry>();
  for (const batch of isFew ? batches(paths.map(pathspecOf), (spec) => spec.length + 3) : [[]]) {
    const printed = await git.text(['ls-tree', '-r', '-z', '--full-tree', tree, '--', ...batch]);
    for (const [, mode = '', id = '', path = ''] of printed.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g))
      entries.set(path, { mode, id });
  }
  return entries;
}

/** Puts entries into the index, or takes them out, whatever is on the disk. `like` is any id of the repository. */
export async function setEntries(git: Git, edits: Placed[], like: string): Promise<void> {
  if (edits.length === 0) return;
  const none = `0 ${'0'.repeat(like.length)}`;
  // The index is an array, so it is quickest to shrink from its end and to grow in order.
  const sorted = edits.toSorted((a, b) => (a.path < b.path ? -1 : 1));
  const ordered = sorted
    .filter(({ after }) => !after)
    .reverse()
    .concat(sorted.filter(({ after }) => after));
  const lines = ordered.map(({ path, after }) => `${versionOf(after) || none}\t${path}`);
  await git.run(['update-index', '-z', '--index-info'], { input: joinFields(lines) });
}

/** Lends an index that nothing else uses, in the folder `scratch`. */
export async function withOwnIndex<Of extends Git, Result>(
  git: Of,
  scratch: string,
  work: (git: Of) => Promise<Result>,
): Promise<Result> {
  const index = `${scratch}/index-${randomUUID()}`;
  const config = ['core.splitIndex=false', 'core.sparseCheckout=false', 'index.sparse=false'];
  try {
    return await work(git.with({ env: { GIT_INDEX_FILE: index }, config }));
  } finally {
    await fileSystemOf(git.machine).remove([index]);
  }
}

/** The tree with each edit in place. A file displaces a folder of its name, and the other way round. */
export async function amendTree(git: Git, scratch: string, tree: string, edits: Placed[]): Promise<string> {
  if (edits.length === 0) return tree;
  return withOwnIndex(git, scratch, async (own) => {
    if (tree !== emptyTree(tree)) await own.run(['read-tree', tree]);
    await setEntries(own, edits, tree);
    return own.line(['write-tree', '--missing-ok']);
  });
}

/** Git may know no identity, and a commit that is only a means to a merge or a follower's start needs none. */
export const STAND_IN = {
  GIT_AUTHOR_NAME: 'Goalkeeper',
  GIT_AUTHOR_EMAIL: 'goalkeeper@localhost',
  GIT_COMMITTER_NAME: 'Goalkeeper',
  GIT_COMMITTER_EMAIL: 'goalkeeper@localhost',
};

/** A merge by three ways. The tree holds conflict markers in the files of `conflicts`. */
export async function mergeTrees(
  git: Git,
  trees: { base: string; ours: string; theirs: string },
): Promise<{ tree: string; conflicts: string[] }> {
  if (trees.base === trees.ours) return { tree: trees.theirs, conflicts: [] };
  if (trees.base === trees.theirs || trees.ours === trees.theirs) return { tree: trees.ours, conflicts: [] };
  // Before 2.40, git finds the base only through commits.
  const wrap = (tree: string, ...parent: string[]): Promise<string> =>
    git.with({ env: STAND_IN }).line(['commit-tree', '-m', 'merge', ...parent, tree]);
  const base = await wrap(trees.base);
  const sides = await Promise.all([wrap(trees.ours, '-p', base), wrap(trees.theirs, '-p', base)]);
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
  const { exitCode, stdout } = await git.run(args, { answers: [1] });
  const [tree = '', ...conflicts] = splitFields(decodeNames(stdout));
  // A renamed folder can conflict with no file to blame.
  return { tree, conflicts: exitCode === 1 && conflicts.length === 0 ? ['a renamed folder'] : conflicts };
}
