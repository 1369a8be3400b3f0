import { hasChange } from '../../git/blobs';
import { isPlainFile, isSame, SUBMODULE_MODE, type Edit, type Entry } from '../../git/trees';
import { withoutAgentLines } from '../change/shared-file';
import type { CommitsSince } from './commits-since';
import { FORMS, mark, withoutPathsOf, type Facts } from './facts';
import { treeIn, type Store } from './store';
import { keepObjects } from './upkeep';

/** Finds, among the changed files, what came with commits that are not the goal's. */

/** Resolves to the changes from elsewhere that met others in the same file. */
export async function markForeign(facts: Facts, { gained, lost }: CommitsSince): Promise<Edit[]> {
  if (gained.length + lost.length === 0) return [];
  const { store, edits, last } = facts;
  const here = new Map(edits.git.map((edit) => [edit.path, edit]));
  const foreign = new Map<string, Edit>();
  const unchanged = await store.list(
    treeIn('git', last),
    withoutPathsOf(lost, edits.git).map(({ path }) => path),
  );
  for (const edit of lost) {
    const now = here.has(edit.path) ? here.get(edit.path)?.after : unchanged.get(edit.path);
    if (await hasLeft(store, edit, now ?? null)) foreign.set(edit.path, edit);
  }
  for (const edit of gained)
    foreign.set(edit.path, { ...edit, before: (foreign.get(edit.path) ?? edit).before });

  const met: Edit[] = [];
  for (const edit of await underPresentNames(facts, [...foreign.values()])) {
    const now = here.get(edit.path);
    if (!now || !isSame(now.before, edit.before) || !isSame(now.after, edit.after)) met.push(edit);
    else {
      mark(facts, edit.path, 'elsewhere');
      // A submodule's files follow its commit.
      if (edit.after?.mode === SUBMODULE_MODE)
        for (const { path } of edits.disk)
          if (path.startsWith(`${edit.path}/`)) mark(facts, path, 'elsewhere');
    }
  }
  const paths = met.map(({ path }) => path);
  const [disk, git] = await Promise.all(FORMS.map((form) => store.list(treeIn(form, last), paths)));
  // On the disk, the two cannot be told apart in a file that git converts.
  const converted = paths.filter((path) => !isSame(disk?.get(path), git?.get(path)));
  for (const path of [...converted, ...(await newNamesOf(facts, converted))])
    facts.authors.disk.set(path, 'unsure');
  return met;
}

/** A commit can leave the branch while its change stays in the files. `undone` is what takes that change out. */
async function hasLeft(store: Store, undone: Edit, now: Entry | null): Promise<boolean> {
  const { before: theirs, after: base } = undone;
  if (isSame(now, theirs)) return false;
  if (!now || !theirs || (await hasChange(store.inRepository, store.info.path, now, undone))) return true;
  // The two met in the same lines, as in a merge that conflicted.
  await keepObjects(
    store,
    [base, theirs].flatMap((one) => (isPlainFile(one) ? one.id : [])),
  );
  return isSame(await withoutAgentLines(store, base, theirs, now), now);
}

/** An undo that took out the new name, and left the old one deleted, would leave no file. */
async function newNamesOf({ store, last, edits }: Facts, paths: string[]): Promise<string[]> {
  const isAsked = new Set(paths);
  const gone = edits.disk.filter(({ path, after }) => !after && isAsked.has(path));
  if (gone.length === 0) return [];
  const added = edits.disk.filter(({ before }) => !before);
  return [...(await store.renames(await store.pairOf([...gone, ...added], last.tree))).keys()];
}

/** Git follows a rename, so an edit can arrive in a file of another name. One that the goal renamed has its old name in the base. */
async function underPresentNames({ store, history, last, edits }: Facts, foreign: Edit[]): Promise<Edit[]> {
  const isModified = ({ before, after }: Edit): boolean => before !== null && after !== null;
  const unseen = withoutPathsOf(foreign, edits.git).filter(isModified);
  const candidates = withoutPathsOf(edits.git, foreign).filter(isModified);
  if (unseen.length === 0 || candidates.length === 0) return foreign;
  const paths = unseen.map(({ path }) => path);
  const known = await Promise.all(
    [history[0] ?? last, last].map((one) => store.list(treeIn('git', one), paths)),
  );
  const gone = unseen.filter(({ path }) => !known.some((files) => files.has(path)));
  if (gone.length === 0) return foreign;
  const [[theirs], [ours]] = await Promise.all([
    store.pairOf(gone, last.tree),
    store.pairOf(candidates, last.tree),
  ]);
  await keepObjects(store, [theirs]);
  const names = new Map([...(await store.renames([theirs, ours]))].map(([to, from]) => [from, to]));
  return foreign.map((edit) => ({ ...edit, path: names.get(edit.path) ?? edit.path }));
}
