import { posix } from 'node:path';
import { isSecretChange } from '../../../shared/apart';
import type { Checkpoint } from '../../../shared/checkpoint';
import type { ChangedFile } from '../../../shared/proof';
import { batches, pathspecOf } from '../../git/paths';
import { digest, digestOf, LINKED } from '../checkpoints/entries';
import { isBelow } from '../checkpoints/listing';
import { privateOriginalOf } from '../checkpoints/private-content';
import { FIND_RENAMES, type Store } from '../checkpoints/store';
import { spanOf } from './rounds';
import { fingerprintOf, workIn, type Change, type Work } from './work';

/** A goal's change: what the diff, the review, the guard, the judges and landing all read. */
export interface GoalChange {
  /** Each file in git's form, or as it is on the disk where git does not show the change. */
  all: Change[];
  /** Those in the goal's own folder, each once. */
  listed: Change[];
  git: Work;
  disk: Work;
  /** Equal for equal work by the agent, whatever checks wrote. */
  state: string;
}

export function changeIn(store: Store, checkpoints: Checkpoint[]): Promise<GoalChange> {
  const key = checkpoints.map(({ tree, gitTree, by, undo, merged }) =>
    [tree, gitTree, by, undo?.kind, merged?.from, merged?.to].join(),
  );
  return store.recall('large', digest('change', ...key), async () => {
    const disk = await workIn(store, 'disk', checkpoints);
    const isOneForm = store.info.repository === null || checkpoints.every(({ gitTree }) => !gitTree);
    const git = isOneForm ? disk : await workIn(store, 'git', checkpoints);
    if (isOneForm) for (const change of disk.changes) change.form = 'git';
    const all = (isOneForm ? disk.changes : joined(git, disk)).toSorted((a, b) => (a.path < b.path ? -1 : 1));
    for (const change of all) {
      const [key = '', { before, after }] = [change.keys.at(-1), change];
      const original =
        privateOriginalOf(store, { id: after }) ?? privateOriginalOf(store, disk.tracks.get(key)?.now);
      const isItself = change.change === 'modified' && (original === change.path || before === after);
      if (original && !isItself && change.change !== 'deleted') change.copyOf = original;
    }
    const listed = listedOf(store.info.scope, all);
    const progress = listed.filter(({ byAgent, isOutput }) => byAgent && !isOutput);
    return {
      all,
      listed,
      git,
      disk,
      state: digestOf(progress, fingerprintOf),
    };
  });
}

/** Of one round, or of the whole goal. Null where nothing happened in it. */
export async function changeOf(
  store: Store,
  checkpoints: Checkpoint[],
  round?: number,
): Promise<GoalChange | null> {
  const span = round === undefined ? checkpoints : spanOf(round, checkpoints);
  return span.length < 2 ? null : changeIn(store, span);
}

function joined(git: Work, disk: Work): Change[] {
  const large = new Set(disk.changes.flatMap(({ isLarge, path }) => (isLarge ? path : [])));
  const inGit = git.changes.map((change) => (large.has(change.path) ? { ...change, isLarge: true } : change));
  const shown = new Set([...git.merged, ...inGit.flatMap(({ keys }) => keys)]);
  return [...inGit, ...disk.changes.filter(({ keys }) => !shown.has(keys.at(-1) ?? ''))];
}

/** Its content is shown to nobody. The old version of a file can be a private one too, as before the agent scrubs a copy. */
export function isWithheld(store: Store, change: Change): boolean {
  const original = privateOriginalOf(store, { id: change.before }) ?? change.path;
  return isSecretChange(change) || original !== change.path;
}

export const isLinked = ({ keys }: Change): boolean => keys.some((key) => key.startsWith(LINKED));

/** A link may lead to a file that is listed already. */
function listedOf(scope: string, changes: Change[]): Change[] {
  const inside = changes.filter(({ path, from }) => path.startsWith(scope) || from?.startsWith(scope));
  if (!inside.some(isLinked)) return inside;
  const direct = new Set(
    inside.filter((one) => !isLinked(one)).flatMap(({ path, before, after }) => [path, before + after]),
  );
  return inside.filter(
    (one) => !isLinked(one) || !(direct.has(one.path) || direct.has(one.before + one.after)),
  );
}

/** Why a listed file has no place in a commit, as a clause. Null where it has one. */
export function whyLeftOut({ info, notes }: Store, change: Change): string | null {
  if (!info.repository) return null;
  if (change.isOutput) return 'a check wrote it';
  if (change.form === 'git') return null;
  if (isLinked(change)) return 'it lies behind a link';
  if (isBelow(notes.get().nested, change.path)) return 'it belongs to another repository';
  return change.isLarge ? null : 'git ignores it, or sees no change in it';
}

export const fromFolder = (prefix: string, path: string): string =>
  (path.startsWith(prefix)
    ? path.slice(prefix.length)
    : posix.relative(`/${prefix}`, `/${path}`)
  ).toWellFormed();

export function shown(prefix: string, { path, change, from, copyOf, isUnsure }: Change): ChangedFile {
  const file: ChangedFile = { path: fromFolder(prefix, path), change };
  if (from) file.from = fromFolder(prefix, from);
  if (copyOf) file.copyOf = fromFolder(prefix, copyOf);
  if (isUnsure) file.unsure = true;
  return file;
}

/** With why it does not land. */
export function shownIn(store: Store, change: Change): ChangedFile {
  const [file, leftOut] = [shown(store.info.prefix, change), whyLeftOut(store, change)];
  return leftOut ? { ...file, leftOut } : file;
}

/** With more files than this, comparing all is quicker than naming each. */
const MAX_NAMED_FILES = 300;

/** Arguments for `git diff-tree` that cover at least these changes, in as many commands as that takes. */
export function selections({ all }: GoalChange, changes: Change[], mayCoverMore = false): string[][] {
  const pairs = new Map(
    [...new Set(changes.map(({ trees }) => trees))].map((trees) => [trees.join(), trees]),
  );
  return [...pairs].flatMap(([pair, trees]) => {
    const isHere = (change: Change): boolean => change.trees === trees || change.trees.join() === pair;
    const [here, ofPair] = [changes.filter(isHere), all.filter(isHere)];
    const isWhole = ofPair.every(({ form, isLarge }) => form === 'git' && !isLarge);
    if (isWhole && (here.length === ofPair.length || (mayCoverMore && here.length > MAX_NAMED_FILES)))
      return [[...FIND_RENAMES, ...trees]];
    const select = (group: Change[], options: string[]): string[][] =>
      batches(group, ({ keys }) => keys.join().length + 30).map((batch) => [
        ...options,
        ...trees,
        '--',
        ...batch.flatMap(({ keys }) => keys.map(pathspecOf)),
      ]);
    return [
      ...select(
        here.filter(({ from }) => from),
        FIND_RENAMES,
      ),
      ...select(
        here.filter(({ from }) => !from),
        ['--no-renames'],
      ),
    ];
  });
}

export const DIFF = ['diff-tree', '-r', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
