import { isSecretFile } from '../../../shared/secret-files';
import { exists, type Commit } from '../../git/history';
import { listTree, type Edit } from '../../git/trees';
import { wasPersonsIgnored, type Source } from './source';

/**
 * The files that the person had kept out of git, and that a branch has only because the agent committed them.
 * `agentsCommitOf` names the commit of the agent's that an edit belongs to or repeats.
 */
export async function sweptPrivateFiles(
  source: Source,
  commits: Commit[],
  edits: Map<string, Edit[]>,
  agentsCommitOf: (commit: string, edit: Edit) => Promise<string | undefined>,
): Promise<string[]> {
  const [settled, swept]: [Set<string>, string[]] = [new Set(), []];
  // A merge lists again what the commits behind it have, so those come first.
  for (const { id } of commits.toSorted(
    (a, b) => Number(a.parents.length > 1) - Number(b.parents.length > 1),
  ))
    for (const edit of edits.get(id) ?? []) {
      const { path, before, after } = edit;
      if (settled.has(path) || !(isSecretFile(path) || wasPersonsIgnored(source, path))) continue;
      const agents = after && (await agentsCommitOf(id, edit));
      if (agents && before) continue;
      settled.add(path);
      if (agents && path.startsWith(source.store.info.scope) && (await wasKeptOut(source, agents, path)))
        swept.push(path);
    }
  return swept;
}

/** Ignored, or in the folder and in no commit, when the agent made that one. */
async function wasKeptOut(source: Source, commit: string, path: string): Promise<boolean> {
  if (wasPersonsIgnored(source, path)) return true;
  const { git, store, checkpoints } = source;
  const at = checkpoints.findIndex(({ commits }) => commits?.includes(commit));
  const found = checkpoints
    .slice(0, at)
    .findLast(({ head }) => head?.commit !== checkpoints[at]?.head?.commit);
  if (!found || !(await store.list(found.tree, [path])).has(path)) return false;
  // The agent may have amended a commit in which the person had put it.
  const head = found.head?.commit;
  return !head || ((await exists(git, head)) && !(await listTree(git, head, [path])).has(path));
}
