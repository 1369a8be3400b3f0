import { listPaths } from '../../../shared/undo';
import { copyObjects, objectsIn, sizesOf } from '../../git/blobs';
import type { LeasedGit } from '../../git/runner';
import { diffTrees, SUBMODULE_MODE, withOwnIndex, type Placed } from '../../git/trees';
import { runHook } from '../../git/writing';
import { fileSystemOf } from '../../system/file-system';
import { joinFields } from '../../system/file-system/names';
import type { Piped } from '../../system/shell';
import { LandingFailed } from './failure';
import type { Source } from './source';

/**
 * Makes a commit as `git commit` would, with the person's hooks and signature, but on no branch. So what a hook did can
 * be checked before anything moves, and a hook that outlives Goalkeeper commits nothing.
 */

const HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg'];
const MAX_MESSAGE_BYTES = 1_000_000;

export interface Draft {
  tree: string;
  message: string;
}

/** Gives the repository the objects of a tree that was made in the store. */
export async function handOver(
  { git, store }: Pick<Source, 'git' | 'store'>,
  tree: string,
  onto: string | null,
): Promise<void> {
  const ids = await objectsIn(git, [tree, ...(onto ? [`^${onto}^{tree}`] : [])]);
  await copyObjects(git, ids, store.info.repository?.objects ?? '');
}

/** The same for files that are to be staged. `repository` does not see the store. */
export async function handOverFiles(
  { git, store }: Pick<Source, 'git' | 'store'>,
  repository: LeasedGit,
  files: Placed[],
): Promise<void> {
  const ids = files.flatMap(({ after }) => (after && after.mode !== SUBMODULE_MODE ? after.id : []));
  const present = await sizesOf(repository, ids);
  const lacking = ids.filter((id) => !present.has(id));
  await copyObjects(git, lacking, store.info.repository?.objects ?? '');
}

export const hooksFolderOf = (git: LeasedGit): Promise<string> =>
  git.line(['rev-parse', '--path-format=absolute', '--git-path', 'hooks']);

export async function hasCommitHooks(git: LeasedGit): Promise<boolean> {
  const [folder, configured] = await Promise.all([
    hooksFolderOf(git),
    git.ask(['config', '--get-regexp', String.raw`^hook\..*\.event$`]),
  ]);
  const stats = await fileSystemOf(git.machine).stat(HOOKS.map((name) => `${folder}/${name}`));
  return configured !== null || stats.some(Boolean);
}

export interface HookPlace {
  /** In a checkout whose files the hooks may rewrite. */
  git: LeasedGit;
  scratch: string;
  /** Of these files, those that held more than the commit before the hooks ran. */
  holdingMore(paths: string[]): Promise<string[]>;
}

/** Resolves to the tree and the message as the hooks leave them. */
export async function throughHooks(place: HookPlace, draft: Draft): Promise<Draft> {
  const files = fileSystemOf(place.git.machine);
  const theirIndex = await place.git.line(['rev-parse', '--path-format=absolute', '--git-path', 'index']);
  return withOwnIndex(place.git, place.scratch, async (git) => {
    const index = git.place.env?.GIT_INDEX_FILE ?? '';
    const messageFile = `${index}-message`;
    // The copy knows which files are unchanged, and which a sparse checkout lacks.
    await files.copy([{ from: theirIndex, to: index }]);
    await git.run(['read-tree', '-i', '--reset', draft.tree]);
    await git.run(['update-index', '-q', '--refresh'], { answers: [1] });
    try {
      await preCommit(git);
      await files.write(messageFile, Buffer.from(`${draft.message}\n`));
      requirePassed(git, await runHook(git, 'prepare-commit-msg', [messageFile, 'message']));
      requirePassed(git, await runHook(git, 'commit-msg', [messageFile]));
      const tree = await git.line(['write-tree']);
      const swept = await place.holdingMore((await diffTrees(git, draft.tree, tree)).map(({ path }) => path));
      if (swept.length > 0)
        throw new LandingFailed(
          'other',
          `A hook added your own work in ${listPaths(swept)} to the commit, so nothing was committed. Commit or stash that work first.`,
        );
      return {
        tree,
        message: (await files.read(messageFile, MAX_MESSAGE_BYTES))?.toString() ?? draft.message,
      };
    } finally {
      await files.remove([messageFile]);
    }
  });
}

/** Many a hook fixes a file and then fails, for the fix to be staged. That is done once. */
async function preCommit(git: LeasedGit): Promise<void> {
  const unstaged = (): Promise<string[]> =>
    git.fields(['diff', '-z', '--name-only', '--no-renames', '--no-ext-diff']);
  const before = new Set(await unstaged());
  const first = await runHook(git, 'pre-commit');
  if (first.exitCode === 0) return;
  const staged = new Set(await git.fields(['diff', '-z', '--cached', '--name-only', '--no-renames']));
  const fixed = (await unstaged()).filter((path) => staged.has(path) && !before.has(path));
  if (fixed.length === 0) return requirePassed(git, first);
  await git.run(['update-index', '-z', '--remove', '--stdin'], { input: joinFields(fixed) });
  requirePassed(git, await runHook(git, 'pre-commit'));
}

function requirePassed(git: LeasedGit, result: Piped): void {
  if (result.exitCode !== 0)
    throw new LandingFailed('hook', 'One of your hooks refused the commit.', git.causeOf(result));
}

export async function commitTree(
  git: LeasedGit,
  { tree, message }: Draft,
  parents: (string | null)[],
): Promise<string> {
  const [signs, input] = await Promise.all([
    git.ask(['config', '--bool', 'commit.gpgSign']),
    git.text(['stripspace'], message),
  ]);
  const flags = [
    ...(signs === 'true' ? ['-S'] : []),
    ...parents.flatMap((parent) => (parent ? ['-p', parent] : [])),
  ];
  const result = await git.run(['commit-tree', ...flags, tree], {
    input,
    answers: signs === 'true' ? 'any' : [],
    mayPrompt: true,
  });
  if (result.exitCode === 0) return result.stdout.toString().trim();
  throw new LandingFailed('other', `Git could not sign the commit. ${NEEDS_PASSPHRASE}`, git.causeOf(result));
}

export const NEEDS_PASSPHRASE =
  'If your key has a passphrase, unlock it first, with ssh-add or in gpg-agent. Git can ask for it only where you run "goalkeeper land" in a terminal, for files on this machine, with no app or "goalkeeper serve" running.';
