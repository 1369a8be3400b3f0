import type { LandOptions } from '../../../shared/landing';
import { isSecretFile } from '../../../shared/secret-files';
import { listPaths } from '../../../shared/undo';
import { commitsIn } from '../../git/history';
import { editsOfCommits, isSame, versionOf, type Edit } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import { matcherOf } from './choices';
import type { Plan } from './plan';
import { addsPersonsIgnored } from './private-files';
import { agentsCommitsIn, type Source } from './source';

const MAX_COMMITS_NAMED = 3;

/** Landing rewrites no commit, so a secret file or others' work that the agent committed stays in the branch's history. */
export async function aboutHistory(
  { source, combined, onto, route }: Plan,
  options: LandOptions,
): Promise<string[]> {
  const { git, goal, checkpoints, last, now } = source;
  const agents = agentsCommitsIn(checkpoints);
  // A push has a guard of its own, but what the agent committed in the person's folder stays there.
  if ((route && goal.worktree) || agents.size === 0) return [];
  const tips = [route ? now.head?.commit : onto, goal.worktree && options.keepCommits && last.head?.commit];
  const start = checkpoints[0]?.head?.commit;
  const commits = await commitsIn(
    git,
    tips.filter((tip) => typeof tip === 'string'),
    start ? [start] : [],
  );
  const edits = await editsOfCommits(
    git,
    commits.flatMap(({ id, parents }) => (agents.has(id) && parents.length < 2 ? id : [])),
  );
  const isNamed = matcherOf(source, options.with);
  const isPrivate = (edit: Edit): boolean =>
    (!edit.before && isSecretFile(edit.path)) || addsPersonsIgnored(source, edit);
  const isTold = (edit: Edit): boolean => isPrivate(edit) || combined.swept.includes(edit.path);
  const sentences = [...edits].flatMap(([commit, made]) => {
    const paths = made.flatMap((edit) => (isPrivate(edit) && !isNamed(edit.path) ? edit.path : []));
    return paths.length > 0
      ? `The agent's commit ${commit.slice(0, 7)} holds ${listPaths(paths, 5).toWellFormed()}, which may be private. It stays in your branch's history, so look at it before you push.`
      : [];
  });
  const swept = [...(await sweptIn(source, edits))].flatMap(([commit, made]) => {
    const paths = made.flatMap((edit) => (isTold(edit) || isNamed(edit.path) ? [] : edit.path));
    return paths.length > 0
      ? `The agent's commit ${commit.slice(0, 7)} also holds or replaces work that is not the goal's, in ${listPaths(paths, 5).toWellFormed()}. It stays on your branch, so look at it before you push.`
      : [];
  });
  return [...sentences.slice(0, MAX_COMMITS_NAMED), ...swept.slice(0, MAX_COMMITS_NAMED)];
}

/** Of the edits of each commit, newest first, those that move a file's base, as `git add -A` does with uncommitted work. */
export async function sweptIn(
  { store, change, last }: Source,
  edits: Map<string, Edit[]>,
): Promise<Map<string, Edit[]>> {
  const { tracks, when, merged, changes } = change.git;
  const untouched = [...edits.values()].flatMap((made) => made.filter(({ path }) => !tracks.has(path)));
  const present = await store.list(
    treeIn('git', last),
    untouched.map(({ path }) => path),
  );
  /** For each version that no checkpoint saw, the base before it. */
  const carried = new Map<string, { base: Edit['before'] }>();
  const swept = new Map<string, Edit[]>();
  for (const [commit, made] of [...edits].reverse()) {
    const found = made.flatMap((edit) => {
      const { path, before, after } = edit;
      const { base: from } = carried.get(`${versionOf(before)}\0${path}`) ??
        when(path, before) ?? { base: before };
      const isAsFound = !tracks.has(path) && isSame(present.get(path), after);
      const known = isAsFound ? { base: after, agent: null } : when(path, after);
      if (!known) carried.set(`${versionOf(after)}\0${path}`, { base: from });
      if (!known || isSame(known.base, from) || merged.has(path)) return [];
      if (after || !known.agent) return edit;
      // Work in a file that the agent deleted is in no commit, unless it was renamed.
      const name = changes.find((one) => one.from === path)?.path;
      return made.filter((other) => other.path === name);
    });
    swept.set(commit, found);
  }
  return swept;
}
