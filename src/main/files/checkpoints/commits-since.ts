import type { Checkpoint } from '../../../shared/checkpoint';
import {
  commitsIn,
  contains,
  exists,
  mergeBase,
  reflog,
  type Commit,
  type ReflogEntry,
} from '../../git/history';
import type { Git } from '../../git/runner';
import { diffTrees, emptyTree, isSame, type Edit } from '../../git/trees';
import type { Store } from './store';

/** What `HEAD` gained and lost between two checkpoints, and which of it was made in this checkout. */

type Head = NonNullable<Checkpoint['head']>;

/** The reflog's words for an action that makes a commit, as opposed to moving to one. */
const MAKES =
  /^(commit|cherry-pick|revert|am)\b(?!: fast-forward)|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\):|: Merge made by/;

const TAKES_IN = /^(merge|pull|rebase|commit \(merge\))/;
/** After these, work that is like a merge's was chosen, and not just left over from it. */
const STARTS_OVER = /^cherry-pick|^[^:]*\(abort\)/;

/** The work that leads from one commit to another. */
export type Span = NonNullable<Checkpoint['squashed']>[number];

export interface Departure extends Span {
  /** Those that were made here before it came are still there, which they are not after a squash. */
  keepsOwnCommits: boolean;
}

export interface CommitsSince {
  head: string | null;
  /** Made here, each with its time. */
  made: { id: string; at: number }[];
  /** What commits from elsewhere change. */
  gained: Edit[];
  /** Such commits that came during the goal and have left again, as with an aborted merge. */
  departed: Departure[];
  /** Such commits that came and left with no checkpoint between. */
  passed: Span[];
  /** `HEAD` has moved, and only to where it once was. */
  hasGoneBack: boolean;
}

export const noCommits = (now?: Head): CommitsSince => ({
  head: now?.commit ?? null,
  made: [],
  gained: [],
  departed: [],
  passed: [],
  hasGoneBack: false,
});

export const tipsOf = (head?: Head): string[] =>
  [head?.commit, head?.merging].filter((id) => typeof id === 'string');

export const squashedIn = (checkpoints: Checkpoint[]): Span[] =>
  checkpoints.findLast(({ squashed }) => squashed)?.squashed ?? [];

export async function commitsSince(
  store: Store,
  checkpoints: Checkpoint[],
  now?: Head,
): Promise<CommitsSince> {
  const last = checkpoints.at(-1);
  const [before, after] = [tipsOf(last?.head), tipsOf(now)];
  if (!last?.head || !now?.commit || before.join() === after.join()) return noCommits(now);
  const git = store.inRepository;
  const existing = async (ids: string[]): Promise<string[]> =>
    (await Promise.all(ids.map(async (id) => ((await exists(git, id)) ? [id] : [])))).flat();
  const known = await existing(before);
  const [{ madeAt, entries, lastSeen }, arrived, left, squashed] = await Promise.all([
    madeInCheckout(store),
    commitsIn(git, after, known),
    commitsIn(git, known, after),
    existing(squashedIn(checkpoints).map(({ to }) => to)),
  ]);
  // Without a reflog, or with the old commits pruned, nothing shows that a commit is not the agent's.
  const canTell = lastSeen === now.commit && known.length === before.length;
  const isForeign = ({ id }: Commit): boolean => canTell && !madeAt.has(id);

  const gained = await Promise.all(
    newest(arrived.filter(isForeign)).map(async (tip) =>
      diffTrees(git, (await mergeBase(git, tip, known)) ?? emptyTree(tip), tip),
    ),
  );
  const first = checkpoints[0]?.head?.commit;
  const ownLeft = oldest(left.filter((commit) => !isForeign(commit)));
  const departed: Departure[] = [];
  for (const to of newest(left.filter(isForeign))) {
    // An aborted merge takes nothing of the start along, even where the agent had amended that commit.
    const start = first && to === last.head.merging ? await existing([first]) : [];
    const from = await mergeBase(git, to, [...after, ...start, ...squashed]);
    if (!from || from === to || (await dropsPersons(git, checkpoints, { from, to }))) continue;
    const follow = await Promise.all(ownLeft.map((id) => contains(git, id, to)));
    departed.push({ from, to, keepsOwnCommits: follow.every(Boolean) });
  }

  const since = (last.readAt ?? last.at) - 1000;
  const recent = entries.filter((entry) => timeOf(entry) > since);
  const takenIn = recent.some(({ action }) => STARTS_OVER.test(action))
    ? []
    : recent.flatMap(({ action, commit }) => (TAKES_IN.test(action) ? commit : []));
  const seen = [...known, ...after, ...squashed];
  const passed: Span[] = [];
  for (const to of newest((await commitsIn(git, takenIn, seen)).filter(isForeign))) {
    const from = await mergeBase(git, to, seen);
    if (from) passed.push({ from, to });
  }
  return {
    head: now.commit,
    made: arrived.filter((one) => !isForeign(one)).map(({ id }) => ({ id, at: madeAt.get(id) ?? NaN })),
    gained: joined(gained.flat()),
    departed,
    passed,
    hasGoneBack: arrived.length === 0 || Boolean(entries[0]?.action.startsWith('rebase (abort)')),
  };
}

const timeOf = ({ line }: ReflogEntry): number => Number(/@\{(\d+)\}/.exec(line)?.[1]) * 1000;

/** The reflog since the goal began, and the commits that were made here by it, each with its time. `lastSeen` is where `HEAD` last was. */
export async function madeInCheckout(
  store: Store,
): Promise<{ madeAt: Map<string, number>; entries: ReflogEntry[]; lastSeen?: string }> {
  const all = await reflog(store.inRepository);
  const start = all.findLastIndex(({ line }) => line === store.info.reflogStart);
  const entries = all.slice(0, start < 0 ? undefined : start);
  const made = entries.filter(({ action }) => MAKES.test(action));
  return {
    madeAt: new Map(made.map((entry) => [entry.commit, timeOf(entry)])),
    entries,
    lastSeen: all[0]?.commit,
  };
}

/** Going back behind the goal's start, or behind what the person has pulled since, is never excused. */
async function dropsPersons(git: Git, checkpoints: Checkpoint[], { from, to }: Span): Promise<boolean> {
  const pulled = checkpoints.findLast(
    ({ by, head }, at) => by === 'person' && head?.commit !== checkpoints[at - 1]?.head?.commit,
  );
  for (const { head } of [...checkpoints.slice(0, 1), ...(pulled ? [pulled] : [])])
    if (head?.commit && (await contains(git, to, head.commit)) && !(await contains(git, from, head.commit)))
      return true;
  return false;
}

function oldest(commits: Commit[]): string[] {
  const ids = new Set(commits.map(({ id }) => id));
  return commits.flatMap(({ id, parents }) => (parents.some((parent) => ids.has(parent)) ? [] : id));
}

function newest(commits: Commit[]): string[] {
  const parents = new Set(commits.flatMap((commit) => commit.parents));
  return commits
    .map(({ id }) => id)
    .filter((id) => !parents.has(id))
    .reverse();
}

/** One edit for each file, where several commits brought the same or built on each other. */
export function joined(edits: Edit[]): Edit[] {
  const byPath = new Map<string, Edit>();
  for (const edit of edits) {
    const earlier = byPath.get(edit.path);
    byPath.set(
      edit.path,
      earlier && isSame(earlier.after, edit.before) ? { ...edit, before: earlier.before } : edit,
    );
  }
  return [...byPath.values()];
}
