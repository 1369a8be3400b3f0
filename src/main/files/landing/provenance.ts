import { hasChange } from '../../git/blobs';
import { commitsIn, contains, exists, stampsOf, type Commit, type Stamp } from '../../git/history';
import { isSame, versionOf, type Edit, type Entry } from '../../git/trees';
import { treeIn } from '../checkpoints/store';
import { editsByPath, replayedIn, type Made } from './replays';
import { landedBy, tipsIn, type Source } from './source';

/**
 * Anybody can make the change that the goal made, so content alone does not show whose a commit is. Only what came
 * out of the goal's folder is the goal's to take back.
 */

export interface Branch {
  /** Since the goal began, and what each changed. */
  commits: Commit[];
  edits: Map<string, Edit[]>;
  /** Commits that the goal's folder had, and the branch lacks. */
  dropped: Commit[];
  /** It is the one that the goal has pushed. */
  isPushed: boolean;
}

const keyOf = ({ path, after }: Edit): string => `${versionOf(after)}\0${path}`;

function once<Value>(compute: () => Promise<Value>): () => Promise<Value> {
  let computing: Promise<Value> | undefined;
  return () => (computing ??= compute());
}

/** Tells whether an edit that looks like the goal's work came from it. */
export function provenanceIn(
  source: Source,
  branch: Branch,
): (commit: string, edit: Edit) => Promise<boolean> {
  const { git, store, change, last, now } = source;
  const fromFolder = once(() => commitsFromFolder(source, branch));
  const inFolderNow = once(() => reachedBy(source, branch, tipsIn([now])));
  const landed = once(() => landedWork(source, branch));
  const committed = once(
    async () => new Set([...(await fromFolder())].flatMap((id) => branch.edits.get(id) ?? []).map(keyOf)),
  );
  const later = once(async () => {
    const edits = await store.editsBetween(treeIn('git', last), treeIn('git', now));
    return new Map(edits.map((edit) => [edit.path, edit]));
  });

  const isUnder = async (tip: string, commit: string): Promise<boolean> =>
    (await exists(git, tip)) && contains(git, tip, commit);

  return async (commit, edit) => {
    const { path, before, after } = edit;
    if ((await fromFolder()).has(commit)) return true;
    // A revert leads from one of the goal's versions to an earlier one.
    if (change.git.when(path, before)?.agent && (await committed()).has(keyOf(edit))) return true;
    // A squash makes what has landed again. A commit that was there before the landing is none.
    const originals: Made[] = [];
    for (const one of (await landed()).get(path) ?? [])
      if (
        !(await store.recall('small', `contains ${one.commit} ${commit}`, () => isUnder(one.commit, commit)))
      )
        originals.push(one);
    if (originals.some((one) => isSame(one.after, after)) || (await replayedIn(source, edit, originals)))
      return true;
    if (!(await inFolderNow()).has(commit)) return false;
    // It is newer than the review. What the files have gained since then is somebody else's doing.
    const since = (await later()).get(path);
    const isIn = (version: Entry | null): Promise<boolean> => hasChange(git, store.info.path, version, edit);
    return !since || (await isIn(since.before)) || !(await isIn(since.after));
  };
}

/** Those of the branch's commits that these tips have. */
async function reachedBy(
  { git, checkpoints }: Source,
  { commits }: Branch,
  tips: string[],
): Promise<Set<string>> {
  const ids = commits.map(({ id }) => id);
  const newer = await commitsIn(git, ids.slice(0, 1), [...tips, ...tipsIn(checkpoints.slice(0, 1))]);
  const lacking = new Set(newer.map(({ id }) => id));
  return new Set(ids.filter((id) => !lacking.has(id)));
}

/** Landings, commits that a checkpoint saw, and those that a rebase or a cherry-pick made of them. */
async function commitsFromFolder(source: Source, branch: Branch): Promise<Set<string>> {
  const { git, store, goal, checkpoints } = source;
  const ids = branch.commits.map(({ id }) => id);
  const landings = new Set([
    ...goal.landings.flatMap(({ commit, isEmpty }) => (isEmpty ? [] : commit)),
    ...store.notes.get().carriedIn,
  ]);
  const [seen, left] = await Promise.all([
    reachedBy(source, branch, tipsIn(checkpoints)),
    commitsIn(
      git,
      [...landings].filter((id) => !branch.edits.has(id)),
      [],
      ['--no-walk'],
    ),
  ]);
  const originals = await stampsOf(
    git,
    [...branch.dropped, ...left].map(({ id }) => id),
  );
  // One author can make two commits in a second.
  const isCopy = ({ author, subject, isRemade }: Stamp): boolean =>
    originals.some((one) => one.author === author && (isRemade || one.subject === subject));
  const copies = (await stampsOf(git, originals.length > 0 ? ids : [])).filter(isCopy).map(({ id }) => id);
  return new Set([...seen, ...landings, ...copies]);
}

/** By path, the work that each landing left there, since the last one that took it all back. */
async function landedWork(source: Source, { isPushed }: Branch): Promise<Map<string, Made[]>> {
  const { git, store, goal } = source;
  const work = await editsByPath(git, await commitsIn(git, store.notes.get().carriedIn, [], ['--no-walk']));
  const isUnmerged = !isPushed && goal.pullRequest !== null && goal.pullRequest.state !== 'merged';
  for (const { commit, pullRequest, isEmpty } of goal.landings) {
    if (isUnmerged && pullRequest === goal.pullRequest?.url) continue;
    for (const [path, { base, now }] of (await landedBy(source, commit)).tracks)
      if (isSame(base, now)) work.set(path, []);
      else if (!isEmpty)
        work.set(path, [...(work.get(path) ?? []), { path, before: base, after: now, commit }]);
  }
  return work;
}
