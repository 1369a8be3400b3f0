import { isSecretFile } from '../../../shared/secret-files';
import { exists, type Commit } from '../../git/history';
import { isSame, listTree, type Edit, type Entry } from '../../git/trees';
import { privateOriginalOf } from '../checkpoints/private-content';
import { hasLandedSince, wasPersonsIgnored, type Source } from './source';

/** Files that the person had kept out of git, and that the agent committed. */

export interface Branch {
  commits: Commit[];
  edits: Map<string, Edit[]>;
  isLocal: boolean;
  /** The commit of the agent's that an edit belongs to or repeats. */
  agentsCommitOf: (commit: string, edit: Edit) => Promise<string | undefined>;
}

/** The private file, of another name, whose content this version has. */
export function originalOf(
  { store, change }: Source,
  path: string,
  version: Entry | null,
): string | undefined {
  const onDisk = isSame(change.git.tracks.get(path)?.now, version) ? change.disk.tracks.get(path)?.now : null;
  const original = privateOriginalOf(store, version) ?? privateOriginalOf(store, onDisk);
  return original === path ? undefined : original;
}

export const mayBePrivate = (source: Source, path: string, version: Entry | null): boolean =>
  isSecretFile(path) || wasPersonsIgnored(source, path) || originalOf(source, path, version) !== undefined;

const isGoalsOwn = ({ change: { git } }: Source, { path, after }: Edit): boolean =>
  (git.when(path, after) ?? git.tracks.get(path))?.base === null;

/** The agent may write a file of its own into a folder that the person ignores. */
export const addsPersonsIgnored = (source: Source, edit: Edit): boolean =>
  originalOf(source, edit.path, edit.after) !== undefined ||
  (!edit.before && wasPersonsIgnored(source, edit.path) && !isGoalsOwn(source, edit));

/** Those that the branch has, or had until the agent moved them, for no other reason. */
export async function sweptPrivateFiles(source: Source, branch: Branch): Promise<string[]> {
  const { commits, edits, isLocal, agentsCommitOf } = branch;
  const [settled, swept]: [Set<string>, string[]] = [new Set(), []];
  // A merge lists again what the commits behind it have, so those come first.
  const isMerge = ({ parents }: Commit): number => Number(parents.length > 1);
  for (const { id } of commits.toSorted((a, b) => isMerge(a) - isMerge(b)))
    for (const edit of edits.get(id) ?? []) {
      const { path, before, after } = edit;
      if (settled.has(path) || !mayBePrivate(source, path, after ?? before)) continue;
      const agents = await agentsCommitOf(id, edit);
      if (agents && before) continue;
      settled.add(path);
      if (
        agents &&
        !hasLandedSince(source, agents, path, isLocal) &&
        (await wasKeptOut(source, agents, edit))
      )
        swept.push(path);
    }
  return swept.filter((path) => path.startsWith(source.store.info.scope));
}

/** Ignored, or in the folder and in no commit, when the agent made that one. */
async function wasKeptOut(source: Source, commit: string, edit: Edit): Promise<boolean> {
  if (isGoalsOwn(source, edit)) return false;
  const { path } = edit;
  if (wasPersonsIgnored(source, path) || originalOf(source, path, edit.after)) return true;
  const { git, store, checkpoints } = source;
  const at = checkpoints.findIndex(({ commits }) => commits?.includes(commit));
  const found = checkpoints
    .slice(0, at)
    .findLast(({ head }) => head?.commit !== checkpoints[at]?.head?.commit);
  if (!found || !(await store.list(found.tree, [path])).has(path)) return false;
  // The agent may have untracked it earlier, or amended a commit in which the person had put it.
  for (const head of [checkpoints[0]?.head?.commit, found.head?.commit])
    if (head && (!(await exists(git, head)) || (await listTree(git, head, [path])).has(path))) return false;
  return true;
}
