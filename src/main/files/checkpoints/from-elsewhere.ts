import { mergeVersions } from '../../git/blobs';
import { exists } from '../../git/history';
import { isSame, listTree, SUBMODULE_MODE, type Edit } from '../../git/trees';
import { joined, type CommitsSince, type Span } from './commits-since';
import { FORMS, mark, withoutPathsOf, type Facts } from './facts';
import { fatesOf } from './lost-commits';
import { stepsOf } from './steps';
import { treeIn } from './store';
import { keepObjects } from './upkeep';

/** Finds, among the changed files, what came with commits that are not the goal's. */

export interface Foreign {
  /** The changes from elsewhere that met others in the same file. */
  met: Edit[];
  squashed: Span[];
}

export async function markForeign(facts: Facts, commits: CommitsSince): Promise<Foreign> {
  const { gone, came, squashed } = await fatesOf(facts, commits);
  const gained = joined(came.concat(commits.gained));
  if (gained.length + gone.length === 0) return { met: [], squashed };
  const { store, edits, last } = facts;
  const here = new Map(edits.git.map((edit) => [edit.path, edit]));
  const foreign = new Map(joined(gone.toReversed()).map((edit) => [edit.path, edit]));
  for (const edit of gained)
    foreign.set(edit.path, { ...edit, before: (foreign.get(edit.path) ?? edit).before });

  for (const edit of await broughtBack(facts, here, [...foreign.values()])) foreign.set(edit.path, edit);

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
  return { met, squashed };
}

/** Git merges into the committed file, and so brings back, whole, one that somebody else had deleted only on the disk. */
async function broughtBack(
  { store, history, last }: Facts,
  here: Map<string, Edit>,
  foreign: Edit[],
): Promise<Edit[]> {
  const back = foreign.filter(
    ({ path, before, after }) => before && after && here.get(path)?.before === null,
  );
  const commit = last.head?.commit;
  if (back.length === 0 || !commit || !(await exists(store.inRepository, commit))) return [];
  const steps = await stepsOf(store, 'git', history);
  const agents = new Set(
    steps.flatMap(({ by, edits }) => (by === 'agent' ? edits.map(({ path }) => path) : [])),
  );
  const committed = await listTree(
    store.inRepository,
    commit,
    back.map(({ path }) => path),
  );
  const whole: Edit[] = [];
  for (const { path, before: base, after: theirs } of back) {
    const ours = agents.has(path) ? undefined : committed.get(path);
    const after = ours && (await mergeVersions(store.inRepository, store.info.path, { base, ours, theirs }));
    if (after) whole.push({ path, before: null, after });
  }
  return whole;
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
