import { hasChange, mergeVersions } from '../../git/blobs';
import { commitsIn, contains, exists, type Commit } from '../../git/history';
import { editsOfCommits, isSame, type Edit, type Entry } from '../../git/trees';
import { withEditsOf, type Moved } from '../change/authorship';
import { stepsOf } from '../checkpoints/steps';
import { treeIn } from '../checkpoints/store';
import { madeFirstByOthers } from './made-first';
import { mergeStands } from './merge-stands';
import { sweptPrivateFiles } from './private-files';
import { provenanceIn } from './provenance';
import { editsByPath, repeatsIn, replayedIn } from './replays';
import { agentsCommitsIn, hasLandedSince, landedBy, tipsIn, type Source } from './source';

/** How much of the goal's work a branch has already: from the agent's commits, the person's, or an earlier landing. */

const MAX_COMMITS_READ = 2000;

/** The goal's part of a file in the branch leads from `base` to `result`. */
export interface Held {
  base: Entry | null;
  result: Entry | null;
  commit: string;
  /** Nobody chose to have it there. */
  byAgent: boolean;
  moved?: Moved;
}

export interface Holdings {
  held: Map<string, Held>;
  /** Of the files asked about, what a landing or the person last put there, whatever the agent has committed since. */
  chosen: Map<string, Pick<Held, 'base' | 'result'>>;
  /** Changes that the goal made too, in commits that did not come from it. */
  alike: Map<string, Held>;
  /** The person's private files that the agent committed. */
  swept: string[];
  /** What each of the branch's commits changed since the goal began, newest first. */
  edits: Map<string, Edit[]>;
}

/** What the work goes onto: a branch here, the base of a new pull request, or the branch that the goal has pushed. */
export type Onto = { kind: 'local' | 'base' } | { kind: 'pushed'; baseTip: string };

export async function heldIn(
  source: Source,
  target: string | null,
  onto: Onto,
  asked: string[],
): Promise<Holdings> {
  const { git, store, goal, checkpoints, change, last } = source;
  const { kind } = onto;
  const start = checkpoints[0]?.head?.commit;
  const commits = await commitsIn(git, target ? [target] : [], start ? [start] : [], [
    `--max-count=${MAX_COMMITS_READ}`,
  ]);
  const edits = await editsOfCommits(
    git,
    commits.map(({ id }) => id),
  );
  const agents = agentsCommitsIn(checkpoints);
  // The agent's commits in a worktree come onto the branch only by the person's choice.
  const own = [...goal.landings.map(({ commit }) => commit), ...(goal.worktree ? [] : agents)];
  const left = commits.length === 0 ? [] : own.filter((id) => !edits.has(id));
  // Of those that git has not pruned.
  const originals = await commitsIn(git, left, [], ['--no-walk']);
  // What the agent's merge brought is others' work.
  const rewritten = await editsByPath(
    git,
    originals.filter(({ id, parents }) => parents.length < 2 || !agents.has(id)),
  );
  const untracked = [
    ...[...agents].flatMap((id) => edits.get(id) ?? []),
    ...[...rewritten.values()].flat(),
  ].flatMap(({ path }) => (change.git.tracks.has(path) ? [] : path));
  const unchanged = await store.list(treeIn('git', last), untracked);

  const isBeforeReturn = await returnsIn(source);
  const dropped = await commitsIn(
    git,
    commits.length === 0 ? [] : tipsIn(checkpoints),
    [start, target].filter((id) => typeof id === 'string'),
    [`--max-count=${MAX_COMMITS_READ}`],
  );
  const repeatedBy = repeatsIn(
    source,
    target,
    dropped.filter(({ parents }) => parents.length < 2),
  );
  const cameFromGoal = provenanceIn(source, { commits, edits, dropped, isPushed: kind === 'pushed' });
  const alike: Holdings['alike'] = new Map();

  /** Null where the commit shows that the file has none of the goal's work, and undefined where it shows nothing. */
  async function partIn(commit: string, edit: Edit, byAgent: boolean): Promise<Held | null | undefined> {
    const part = await likenessIn(commit, edit, byAgent);
    if (!part || byAgent || (await cameFromGoal(commit, edit))) return part;
    if (!alike.has(edit.path)) alike.set(edit.path, part);
    return undefined;
  }

  async function likenessIn(commit: string, edit: Edit, byAgent: boolean): Promise<Held | null | undefined> {
    const { path, after } = edit;
    const seen = change.git.when(path, after);
    // What a later merge brought is not in this commit, and was not taken out by it either.
    const known = seen && !byAgent ? change.git.unmerged(seen) : seen;
    const part = (base: Entry | null): Held | null =>
      isSame(base, after) ? null : { base, result: after, commit, byAgent };
    const original = !byAgent && (await replayedIn(source, edit, rewritten.get(path) ?? []));
    // Any two deletions look alike. One that was committed after the agent's was taken back is the person's own.
    if (known?.agent && !after && !byAgent && !original && !(await isBeforeReturn(commit, path)))
      return undefined;
    if (original && agents.has(original.commit)) return likenessIn(commit, known ? edit : original, true);
    if (known?.moved && after && !change.git.tracks.get(path)?.base)
      return { base: null, result: after, commit, byAgent, moved: known.moved };
    if (known) return known.agent || byAgent ? part(known.base) : null;
    if (!byAgent) {
      if (!original) {
        const then = await repeatedBy(edit);
        if (then) return { base: then.base, result: then.now, commit, byAgent };
        return (await takesFreedName(source, edit)) ? null : undefined;
      }
      const { tracks, leftOut } = await landedBy(source, original.commit);
      // A file that was left out has what landed before, or nothing of the goal's.
      const landed = leftOut.has(path) ? change.git.when(path, original.after) : tracks.get(path);
      if (leftOut.has(path) && !landed?.agent) return null;
      return landed && { base: landed.base, result: landed.now, commit, byAgent };
    }
    // A version that was committed and changed again within one turn.
    const track = change.git.tracks.get(path);
    return part(track ? track.base : (unchanged.get(path) ?? null));
  }

  /** Whether the edit repeats a commit of the agent's that a landing had left on the branch. */
  async function wasAccepted(edit: Edit): Promise<boolean> {
    const original = await replayedIn(source, edit, rewritten.get(edit.path) ?? []);
    return hasLandedSince(source, original?.commit, edit.path, true);
  }

  // What someone takes out of a pull request stays out. Until the goal's folder has their commit, it is a change to merge.
  const unseen =
    kind === 'pushed' && target
      ? await commitsIn(git, [target], tipsIn([last]), [`--max-count=${MAX_COMMITS_READ}`])
      : [];
  const isUnseen = new Set(unseen.flatMap(({ id }) => (own.includes(id) ? [] : id)));

  const found = new Map<string, Held>();
  /** The commits in which each file has none of the work. They say nothing of a branch that was merged beside them. */
  const cleared = new Map<string, string[]>();
  const ancestorsOf = ancestryIn(commits);
  const chosen: Holdings['chosen'] = new Map();
  const unchosen = new Set(asked);
  const lastLanding = goal.landings.findLast(({ pushed }) => !pushed);
  const accepted =
    lastLanding && asked.length > 0 ? (await landedBy(source, lastLanding.commit)).tracks : null;
  const madeBefore = agentsCommitsIn(checkpoints.slice(0, lastLanding?.checkpointCount ?? 0));
  for (const { id } of commits) {
    const { tracks, leftOut, isPushed } = await landedBy(source, id);
    // A landing also accepts what the agent had committed before it.
    for (const [path, { base, now }] of unchosen.size > 0 ? tracks : [])
      if (unchosen.delete(path) && !isSame(base, now)) chosen.set(path, { base, result: now });
    // It does so even if its own commit has been amended since.
    for (const { path, after } of madeBefore.has(id) ? (edits.get(id) ?? []) : []) {
      const { base = null, now = null } = accepted?.get(path) ?? {};
      if (isSame(now, after) && !isSame(base, now) && unchosen.delete(path))
        chosen.set(path, { base, result: now });
    }
    for (const edit of unchosen.size > 0 && !agents.has(id) ? (edits.get(id) ?? []) : []) {
      const part = unchosen.has(edit.path) ? await partIn(id, edit, false) : undefined;
      if (part === undefined || (part?.byAgent && !(await wasAccepted(edit)))) continue;
      unchosen.delete(edit.path);
      if (part) chosen.set(edit.path, part);
    }
    // What a pushed commit holds may have come with the merge of its base, which lists no files.
    const whole = [...(isPushed ? tracks : [])].map(([path, { base, now }]) => ({
      path,
      before: base,
      after: now,
    }));
    for (const edit of [...whole, ...(edits.get(id) ?? [])]) {
      const { path } = edit;
      const isCleared = cleared.get(path)?.some((later) => ancestorsOf(later).has(id));
      if (found.has(path) || isCleared || !path.startsWith(store.info.scope)) continue;
      const track = tracks.get(path);
      const part = track
        ? { base: track.base, result: track.now, commit: id, byAgent: false }
        : await partIn(id, edit, agents.has(id));
      // A landing changes a file that is left out only to take the agent's commits back.
      if ((part === undefined && !leftOut.has(path)) || (part === null && isUnseen.has(id))) continue;
      if (part && !isSame(part.base, part.result)) found.set(path, part);
      else cleared.set(path, [...(cleared.get(path) ?? []), id]);
    }
  }
  // A merge settles all that the pull request was given, also what was taken out of it on the way.
  const merged =
    kind !== 'local' &&
    goal.pullRequest?.state === 'merged' &&
    goal.landings.findLast(({ pushed }) => pushed);
  if (merged && target) {
    const { tracks } = await landedBy(source, merged.commit);
    const stands = await mergeStands(source, target, merged.commit, tracks);
    for (const [path, { base, now }] of tracks)
      if (!stands) found.delete(path);
      else if (!found.get(path) && !isSame(base, now))
        found.set(path, { base, result: now, commit: merged.commit, byAgent: false });
  }
  // A landing cannot take back what the branch, or a pull request's base, has got from somebody else.
  const inBase = onto.kind === 'pushed' && (await heldIn(source, onto.baseTip, { kind: 'base' }, [])).alike;
  for (const [path, other] of [
    ...(await madeFirstByOthers(source, found, edits, cameFromGoal)),
    ...(inBase || []),
  ]) {
    const now = change.git.tracks.get(path)?.now ?? null;
    if (!(await hasChange(git, store.info.path, now, { before: other.result, after: other.base }))) continue;
    const part = found.get(path);
    const base =
      part &&
      (await mergeVersions(git, store.info.path, {
        base: other.base,
        ours: part.base,
        theirs: other.result,
      }));
    if (part && base !== undefined) part.base = base;
    alike.set(path, other);
  }
  // The edits that were committed with a renamed file belong to its base, under the old name.
  for (const { moved } of found.values()) {
    const old = moved && found.get(moved.from);
    if (moved && old && !old.result) old.base = (await withEditsOf(store, moved, old.base)) ?? moved.base;
  }
  const swept = await sweptPrivateFiles(source, {
    commits: agents.size > 0 ? commits : [],
    edits,
    isLocal: kind === 'local',
    async agentsCommitOf(id, edit) {
      const made = agents.has(id)
        ? id
        : (await replayedIn(source, edit, rewritten.get(edit.path) ?? []))?.commit;
      return made && agents.has(made) ? made : undefined;
    },
  });
  return { held: found, chosen, alike, swept, edits };
}

/** Whether the edit commits a file that somebody has made, since the review, under a name that the goal gave up. */
async function takesFreedName({ store, change, last, now }: Source, { path, after }: Edit): Promise<boolean> {
  if (!after || now === last || change.git.tracks.get(path)?.now !== null) return false;
  return isSame((await store.list(treeIn('git', now), [path])).get(path), after);
}

/** Gives a commit and its ancestors among `commits`. */
function ancestryIn(commits: Commit[]): (id: string) => Set<string> {
  const parentsOf = new Map(commits.map(({ id, parents }) => [id, parents]));
  const known = new Map<string, Set<string>>();
  return (id) => {
    const ancestors = known.get(id) ?? new Set([id]);
    if (!known.has(id))
      for (const each of ancestors) for (const parent of parentsOf.get(each) ?? []) ancestors.add(parent);
    known.set(id, ancestors);
    return ancestors;
  };
}

/** Tells whether the goal's folder had a commit by the time that a deleted file last came back, if it did. */
async function returnsIn({
  git,
  store,
  checkpoints,
  change,
}: Source): Promise<(commit: string, path: string) => Promise<boolean>> {
  const heads = new Map<string, string | null | undefined>();
  for (const [at, { edits }] of (await stepsOf(store, 'git', checkpoints)).entries())
    for (const { path, before } of edits) if (!before) heads.set(path, checkpoints[at + 1]?.head?.commit);
  return async (commit, path) => {
    const head = heads.get(path);
    if (!head || !change.git.tracks.get(path)?.now) return true;
    return store.recall(
      'small',
      `contains ${head} ${commit}`,
      async () => (await exists(git, head)) && contains(git, head, commit),
    );
  };
}
