import { mergeVersions } from '../../git/blobs';
import { contains, mergeBase } from '../../git/history';
import { isSame, listTree, type Edit, type Entry } from '../../git/trees';
import type { Change } from '../change/work';
import { treeIn } from '../checkpoints/store';
import { matcherOf, type Choices } from './choices';
import type { Held } from './held';
import { editsOfOthers } from './others-commits';
import { mayBePrivate } from './private-files';
import { committedAtStart, type Source } from './source';
import { formerNamesOf, type Wanted } from './wanted';

/** Where the person's uncommitted work meets a landing. */

const PLAN_FILE = /\.(md|markdown|txt|rst|org|json|ya?ml)$/i;

/** The files that land as they are in the folder, with the person's edits. */
export async function personsEdits(
  source: Source,
  { target, held }: { target: string | null; held: Map<string, Held> },
  choices: Choices,
  landing: Change[],
  leftOut: Map<string, string>,
): Promise<Wanted> {
  const { git, store, goal, change, now, checkpoints, last } = source;
  if (!choices.withMyEdits && choices.with.length === 0) return new Map();
  const [isNamed, isUnwanted] = [matcherOf(source, choices.with), matcherOf(source, choices.without)];
  // A worktree holds nothing but work on this goal.
  const others = goal.worktree
    ? await store.editsBetween(treeIn('git', checkpoints[0] ?? last), treeIn('git', now))
    : [];
  const isFree = ({ path, after }: Edit): boolean =>
    !isUnwanted(path) && !leftOut.has(path) && !mayBePrivate(source, path, after);
  const asked = landing.filter(({ keys }) => choices.withMyEdits || keys.some(isNamed));
  const oldNames = new Set(asked.map(({ from }) => from));
  const own = asked.flatMap(({ keys }) => keys).filter((path) => !leftOut.has(path));
  const formerNames = formerNamesOf(source);
  const paths = [
    ...own,
    ...own.flatMap((path) => formerNames.get(path) ?? []),
    ...others.flatMap((edit) =>
      isNamed(edit.path) || (choices.withMyEdits && isFree(edit)) ? edit.path : [],
    ),
  ];
  const fork = target && now.head?.commit && (await mergeBase(git, target, [now.head.commit]));
  const [committed, present] = await Promise.all([
    fork ? listTree(git, fork, paths) : new Map<string, Entry>(),
    store.list(treeIn('git', now), paths),
  ]);
  const wanted: Wanted = new Map();
  for (const path of paths) {
    const [before = null, after = null, track] = [
      committed.get(path),
      present.get(path),
      change.git.tracks.get(path),
    ];
    const isAllTheGoals = track && isSame(track.base, before) && isSame(track.now, after);
    // No commit has the file that was renamed, so it is new under its present name.
    const isUncommitted = !before && !after && oldNames.has(path);
    if ((isSame(before, after) && !isUncommitted) || isAllTheGoals) continue;
    // It was moved or deleted after the goal's last checkpoint, maybe by another goal. The review still has it.
    if (!goal.worktree && !after && track?.now && !isNamed(path)) continue;
    // What has landed since the fork counts as there, so that it goes if the file no longer has it.
    const part = held.get(path);
    const isLater = part && fork && !(await contains(git, fork, part.commit));
    const there = isLater
      ? await mergeVersions(
          git,
          store.info.path,
          { base: part.base, ours: before, theirs: part.result },
          'theirs',
        )
      : before;
    wanted.set(path, { path, before: there ?? null, after });
  }
  return wanted;
}

/** Of files that conflict, those where the cause is uncommitted work of the person's. */
export async function holdingPersonsWork(source: Source, ours: string, paths: string[]): Promise<string[]> {
  const { git, store, goal, change, now } = source;
  const committed = await listTree(git, goal.worktree?.baseCommit ?? now.head?.commit ?? ours, paths);
  if (goal.worktree) {
    const others = await editsOfOthers(source, [goal.worktree.baseCommit], paths);
    return paths.filter((path) => {
      const track = change.git.tracks.get(path);
      if (!track || change.git.merged.has(path) || goal.landings.length > 0) return false;
      const versions = [
        committed.get(path),
        ...others.flatMap((edit) => (edit.path === path ? [edit.after] : [])),
      ];
      return !versions.some((version) => isSame(track.base, version));
    });
  }
  const [present, atStart, inTarget] = await Promise.all([
    store.list(treeIn('git', now), paths),
    committedAtStart(source, paths),
    listTree(git, ours, paths),
  ]);
  return paths.filter((path) => {
    const [base, inHead] = [change.git.tracks.get(path)?.base, committed.get(path)];
    const wasUntracked = !inHead && !atStart?.has(path) && !inTarget.has(path);
    return !isSame(base, inHead) && (wasUntracked || !isSame(present.get(path), inHead));
  });
}

export async function isOnlyTicked({ store, change }: Source, path: string): Promise<boolean> {
  const { base = null, now = null } = change.git.tracks.get(path) ?? {};
  if (!PLAN_FILE.test(path) || !base || !now || isSame(base, now)) return false;
  const unticked = (text: string | null): string | undefined =>
    text?.replace(/\[[xX]\]/g, '[ ]').replace(/((?:passes|done|completed?)"?:\s*)true/g, '$1false');
  return unticked(await store.textOf(base)) === unticked(await store.textOf(now));
}
