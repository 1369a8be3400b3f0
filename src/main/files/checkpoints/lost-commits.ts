import { hasChange, readBlobs } from '../../git/blobs';
import { contains, exists } from '../../git/history';
import { diffTrees, isPlainFile, isSame, listTree, type Edit, type Entry } from '../../git/trees';
import { squashedIn, type CommitsSince, type Departure, type Span } from './commits-since';
import type { Facts } from './facts';
import { treeIn, type Store } from './store';

/**
 * Commits from elsewhere can leave the branch with their work, as in an abort or a hard reset, or without it, as in
 * a squash. Work that stays is still not the goal's, and can follow its commits later.
 */

export interface Fates {
  /** The edits that take such work out, where the files have followed. */
  gone: Edit[];
  /** The work of commits that were merged and squashed between two checkpoints. */
  came: Edit[];
  /** All that is now in the files without its commits. */
  squashed: Span[];
}

type Versions = (path: string) => Entry | null;

interface Seen {
  was: Versions;
  now: Versions;
  /** In the commit that `HEAD` was on, and in the one that it is on. */
  wasCommitted: Versions;
  committed: Versions;
}

export async function fatesOf(facts: Facts, commits: CommitsSince): Promise<Fates> {
  const git = facts.store.inRepository;
  const fates: Fates = { gone: [], came: [], squashed: [] };
  for (const span of squashedIn(facts.history)) {
    if (!(await exists(git, span.from)) || !(await exists(git, span.to))) continue;
    const isBack = commits.head !== null && (await contains(git, commits.head, span.to));
    const { gone, stays } = isBack ? { gone: [], stays: true } : await fateOf(facts, commits, span, null);
    fates.gone = fates.gone.concat(gone);
    if (stays) fates.squashed.push(span);
  }
  for (const departure of commits.departed) {
    const { from, to } = departure;
    const { gone, stays } = await fateOf(facts, commits, departure, departure);
    fates.gone = fates.gone.concat(gone);
    if (stays) fates.squashed.push({ from, to });
  }
  for (const span of commits.passed) {
    const edits = await diffTrees(git, span.from, span.to);
    const { was, now } = await seenIn(facts, commits, edits);
    const [earlier, present] = [await heldBy(facts.store, was, edits), await heldBy(facts.store, now, edits)];
    if (present.length < edits.length || earlier.length === edits.length) continue;
    fates.came = fates.came.concat(edits);
    fates.squashed.push(span);
  }
  return fates;
}

/** `departure` is null where the commits left before the last checkpoint. */
async function fateOf(
  facts: Facts,
  commits: CommitsSince,
  { from, to }: Span,
  departure: Departure | null,
): Promise<{ gone: Edit[]; stays: boolean }> {
  const { store, last } = facts;
  const edits = await diffTrees(store.inRepository, from, to);
  const { was, now, wasCommitted, committed } = await seenIn(facts, commits, edits);
  const allGone = { gone: edits.map(reversed), stays: false };
  const isBackAtHead = commits.hasGoneBack && edits.every(({ path }) => isSame(now(path), committed(path)));
  if (edits.length === 0 || (departure && isBackAtHead)) return allGone;

  // Other commits may have brought the same, and the goal may have made the same change before a merge.
  const arrived = new Set(commits.gained.map(({ path }) => path));
  const own = new Set(departure && last.head?.merging ? await heldBy(store, wasCommitted, edits) : []);
  const telling = edits.filter((edit) => !arrived.has(edit.path) && !own.has(edit));
  const staying = new Set(await heldBy(store, now, telling));
  if ((await heldBy(store, committed, [...staying])).length > 0) return { gone: [], stays: true };

  const lacking = telling.filter((edit) => !staying.has(edit));
  const leaving = await heldBy(store, was, lacking);
  const undone = await heldBy(store, now, leaving.map(reversed));
  if (staying.size > 0) return { gone: undone, stays: true };

  const wasUnfinished = Boolean(last.head?.merging) || !last.head?.branch;
  const hasLeft = departure
    ? leaving.length > 0 || telling.length === 0 || wasUnfinished || departure.keepsOwnCommits
    : isBackAtHead || (undone.length > 0 && !(await isBuiltOn(facts, commits, wasCommitted, leaving)));
  return hasLeft ? allGone : { gone: [], stays: true };
}

/** Whether `HEAD` still has a commit that holds the work. To take it out on top of that is a change like any other. */
async function isBuiltOn(
  { store, last }: Facts,
  { head }: CommitsSince,
  wasCommitted: Versions,
  edits: Edit[],
): Promise<boolean> {
  const commit = last.head?.commit;
  if (!head || !commit || (await heldBy(store, wasCommitted, edits)).length === 0) return false;
  return contains(store.inRepository, head, commit);
}

const reversed = ({ path, before, after }: Edit): Edit => ({ path, before: after, after: before });

async function seenIn({ store, last, edits }: Facts, { head }: CommitsSince, asked: Edit[]): Promise<Seen> {
  const git = store.inRepository;
  const paths = asked.map(({ path }) => path);
  const here = new Map(edits.git.map(({ path, after }) => [path, after]));
  const [was, wasCommitted, committed] = await Promise.all([
    store.list(treeIn('git', last), paths),
    ...[last.head?.commit, head].map(async (commit) =>
      commit && (await exists(git, commit)) ? listTree(git, commit, paths) : undefined,
    ),
  ]);
  return {
    was: (path) => was.get(path) ?? null,
    now: (path) => (here.has(path) ? here : was).get(path) ?? null,
    wasCommitted: (path) => wasCommitted?.get(path) ?? null,
    committed: (path) => committed?.get(path) ?? null,
  };
}

/** The edits that these versions have. A new file is there while most of its lines are. */
async function heldBy(store: Store, versions: Versions, edits: Edit[]): Promise<Edit[]> {
  const git = store.inRepository;
  const held: Edit[] = [];
  for (const edit of edits) {
    const { path, before, after } = edit;
    const version = versions(path);
    if (await hasChange(git, store.info.path, version, edit)) held.push(edit);
    else if (!before && isPlainFile(after) && isPlainFile(version)) {
      const blobs = await readBlobs(git, [after.id, version.id]);
      const [theirs = [], present = []] = blobs.map((blob) => blob?.toString('latin1').match(/.+/g) ?? []);
      const isPresent = new Set(present);
      if (2 * theirs.filter((line) => isPresent.has(line)).length > theirs.length) held.push(edit);
    }
  }
  return held;
}
