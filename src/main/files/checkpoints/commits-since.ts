import type { Checkpoint } from '../../../shared/checkpoint';
import { commitsIn, contains, exists, mergeBase, reflog, type Commit } from '../../git/history';
import type { Git } from '../../git/runner';
import { diffTrees, emptyTree, isSame, type Edit } from '../../git/trees';
import type { Store } from './store';

/** What `HEAD` gained and lost between two checkpoints, and which of it was made in this checkout. */

type Head = NonNullable<Checkpoint['head']>;

/** The reflog's words for an action that makes a commit, as opposed to moving to one. */
const MAKES =
  /^(commit|cherry-pick|revert|am)\b(?!: fast-forward)|^[^:]*\((pick|reword|edit|squash|fixup|continue|merge)\):|: Merge made by/;

export interface CommitsSince {
  /** Made here, each with its time. */
  made: { id: string; at: number }[];
  /** What commits from elsewhere change. */
  gained: Edit[];
  /** What goes with such commits that came during the goal and have left again, as with an aborted merge. */
  lost: Edit[];
  /** Where `HEAD` is, if it has only gone back. */
  returnedTo?: string;
}

export const NO_COMMITS: CommitsSince = { made: [], gained: [], lost: [] };

export const tipsOf = (head?: Head): string[] =>
  [head?.commit, head?.merging].filter((id) => typeof id === 'string');

export async function commitsSince(
  store: Store,
  checkpoints: Checkpoint[],
  now?: Head,
): Promise<CommitsSince> {
  const [before, after] = [tipsOf(checkpoints.at(-1)?.head), tipsOf(now)];
  if (!checkpoints.at(-1)?.head || !now?.commit || before.join() === after.join()) return NO_COMMITS;
  const git = store.inRepository;
  const known = (await Promise.all(before.map(async (id) => ((await exists(git, id)) ? [id] : [])))).flat();
  const [{ madeAt, lastSeen }, arrived, left] = await Promise.all([
    madeInCheckout(store),
    commitsIn(git, after, known),
    commitsIn(git, known, after),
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
  const lost = await Promise.all(
    newest(left.filter(isForeign)).map(async (tip) => {
      // An aborted merge takes nothing of the start along, even where the agent had amended that commit.
      const isAborted = first && tip === checkpoints.at(-1)?.head?.merging && (await exists(git, first));
      const base = await mergeBase(git, tip, isAborted ? [...after, first] : after);
      return base && !(await dropsStart(git, first, tip, base)) ? diffTrees(git, tip, base) : [];
    }),
  );
  const made = arrived
    .filter((commit) => !isForeign(commit))
    .map(({ id }) => ({ id, at: madeAt.get(id) ?? NaN }));
  const returnedTo = arrived.length === 0 ? now.commit : undefined;
  return { made, gained: joined(gained.flat()), lost: joined(lost.flat()), returnedTo };
}

/** By the reflog: the commits that were made here since the goal began, each with its time, and where `HEAD` last was. */
export async function madeInCheckout(
  store: Store,
): Promise<{ madeAt: Map<string, number>; lastSeen?: string }> {
  const entries = await reflog(store.inRepository);
  const start = entries.findLastIndex(({ line }) => line === store.info.reflogStart);
  const madeAt = new Map(
    entries
      .slice(0, start < 0 ? undefined : start)
      .filter(({ action }) => MAKES.test(action))
      .map(({ commit, line }) => [commit, Number(/@\{(\d+)\}/.exec(line)?.[1]) * 1000]),
  );
  return { madeAt, lastSeen: entries[0]?.commit };
}

/** Going back behind the goal's start takes out the person's own commits, and that is never excused. */
async function dropsStart(
  git: Git,
  start: string | null | undefined,
  tip: string,
  base: string,
): Promise<boolean> {
  return Boolean(start && (await contains(git, tip, start)) && !(await contains(git, base, start)));
}

function newest(commits: Commit[]): string[] {
  const parents = new Set(commits.flatMap((commit) => commit.parents));
  return commits
    .map(({ id }) => id)
    .filter((id) => !parents.has(id))
    .reverse();
}

/** One edit for each file, where several commits brought the same or built on each other. */
function joined(edits: Edit[]): Edit[] {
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
