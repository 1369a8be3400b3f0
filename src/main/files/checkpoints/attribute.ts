import { isDeepStrictEqual } from 'node:util';
import type { Author, Checkpoint } from '../../../shared/checkpoint';
import { exists, mergeBase } from '../../git/history';
import { diffTrees, isSame, listTree } from '../../git/trees';
import type { Stat } from '../../system/file-system/api';
import { foldersHolding } from '../../system/file-system/names';
import { commitsSince, noCommits, squashedIn } from './commits-since';
import { BITS, LINKED, pathOf, type FileEdit } from './entries';
import { FORMS, mark, readingOnce, withoutPathsOf, type Facts } from './facts';
import { markForeign, type Foreign } from './from-elsewhere';
import { IgnoredFiles, personsIgnored } from './ignored-files';
import { isGenerated } from './limits';
import { knownSecretFiles, notePrivateContent, secretsAmong } from './private-content';
import type { Snapshot } from './snapshot';
import { stepsOf } from './steps';
import { treeIn, treesOf, type Form, type Store } from './store';
import { ToolWrites, type Write } from './tool-writes';
import { keepObjects } from './upkeep';
import type { Watch } from './workspace';

/** Splits what changed since the last checkpoint by its author, into one checkpoint for each. */

/** Who had the files since the last checkpoint. */
export interface Shift {
  by: 'agent' | 'check' | 'person' | 'merge';
  round: number;
  at: number;
  /** What the agent's tools did meanwhile. Null where all that changed is the agent's, as in a worktree. */
  writes: Write[] | null;
  /** The result is only shown, so nothing is noted. */
  isPreview?: boolean;
}

export interface Attributed {
  checkpoints: Checkpoint[];
  /** The person has checked out another branch under the agent. */
  switchedTo: string | null;
}

export async function attribute(
  store: Store,
  history: Checkpoint[],
  snapshot: Snapshot,
  shift: Shift,
  watch: Watch,
): Promise<Attributed> {
  const last = history.at(-1);
  if (!last) throw new Error('A history begins with its start.');
  const { by } = shift;
  const [[disk = [], git = []], ignored, commits, tools] = await Promise.all([
    store.editsIn(FORMS.map((form) => [treeIn(form, last), treeIn(form, snapshot)])),
    IgnoredFiles.read(store, snapshot.ignored),
    by === 'person' ? noCommits() : commitsSince(store, history, snapshot.head),
    by === 'agent' && shift.writes ? ToolWrites.of(store, shift.writes) : null,
  ]);
  const since = last.readAt ?? last.at;
  const facts: Facts = {
    store,
    history,
    last,
    edits: { disk, git },
    since,
    authors: { disk: new Map(), git: new Map() },
    statsOf: readingOnce(store),
  };
  const hasSwitched =
    last.head?.branch !== snapshot.head?.branch && last.head?.commit !== snapshot.head?.commit;
  const isPersonsSwitch =
    hasSwitched && last.head !== undefined && tools !== null && !(await couldSwitch(store, tools));

  let foreign: Foreign = { met: [], squashed: squashedIn(history) };
  if (by !== 'person') {
    if (tools) await markUnsure(facts, tools);
    if (hasSwitched && tools) await markLeftBehind(facts, snapshot);
    await markFound(facts, snapshot, ignored, watch);
    foreign = await markForeign(facts, commits);
  }
  if (!shift.isPreview) await noteOwners(facts, snapshot, by, ignored, tools);

  const made = commits.made.filter(
    ({ at }) => by === 'agent' && (!tools || Number.isNaN(at) || tools.ranInSecond(at)),
  );
  const checkpoints = await split(
    facts,
    snapshot,
    shift,
    foreign,
    made.map(({ id }) => id),
  );
  return { checkpoints, switchedTo: isPersonsSwitch ? (snapshot.head?.branch ?? 'a detached HEAD') : null };
}

/** Of the files that no checkpoint holds. */
async function noteOwners(
  { store, last, edits, since }: Facts,
  snapshot: Snapshot,
  by: Shift['by'],
  ignored: IgnoredFiles,
  tools: ToolWrites | null,
): Promise<void> {
  const earlier = new Set(personsIgnored(store));
  ignored.save(({ bornAt }) => {
    const isGoals = by !== 'person' && bornAt > since && (!tools || tools.wroteAt(bornAt));
    return !isGoals ? 'person' : by === 'check' ? by : 'agent';
  }, by === 'person');
  const persons = personsIgnored(store);
  if (by === 'person') store.notes.update({ personsUntil: snapshot.readAt });
  const entries =
    by === 'person'
      ? [...persons, ...secretsAmong(edits.git)]
      : [...knownSecretFiles(store), ...persons.filter((entry) => !earlier.has(entry))];
  const { head } = by === 'person' ? snapshot : last;
  const places = [{ top: store.info.top, entries }];
  return notePrivateContent(store, places, snapshot, { tree: last.tree, commit: head?.commit });
}

async function couldSwitch({ files, info }: Store, tools: ToolWrites): Promise<boolean> {
  const [table, head] = await files.stat(
    ['reftable/tables.list', 'HEAD'].map((name) => `${info.repository?.gitDir}/${name}`),
  );
  return tools.ranAt((table ?? head)?.changedAt ?? NaN);
}

async function markUnsure(facts: Facts, tools: ToolWrites): Promise<void> {
  const { store, edits, since } = facts;
  const onDisk = new Map<string, FileEdit | undefined>();
  for (const edit of edits.disk) {
    const path = pathOf(edit.path);
    onDisk.set(path, edit.path.startsWith(BITS) ? onDisk.get(path) : edit);
  }
  const [deleted, present]: [string[], string[]] = [[], []];
  onDisk.forEach((edit, path) => (edit?.after === null ? deleted : present).push(path));
  const linked = edits.disk.filter(({ path }) => path.startsWith(LINKED)).map(({ path }) => pathOf(path));
  const [stats, targets] = await Promise.all([
    facts.statsOf(present.concat('', foldersHolding(deleted))),
    store.files.stat(linked.map(store.full), { follow: true }),
  ]);
  const targetStats = new Map(linked.map((path, at) => [path, targets[at]]));
  onDisk.forEach((edit, path) => {
    const stat = edit?.after === null ? null : (targetStats.get(path) ?? stats.get(path));
    const could = stat
      ? tools.couldWrite(path, stat, edit?.before === null, since)
      : tools.couldDelete(path, stats);
    if (!could) mark(facts, path, 'unsure');
  });
  // Only the index or the ignore rules have changed for these, or they lie outside the goal's folder.
  if (!tools.wroteAtAll) for (const { path } of edits.git) if (!onDisk.has(path)) mark(facts, path, 'unsure');
}

/** Whoever switched branches, the files that only followed are no work to discard or land unasked. */
async function markLeftBehind(facts: Facts, { head }: Snapshot): Promise<void> {
  const { store, edits, last } = facts;
  if (!head?.commit || !last.head?.commit) return;
  const git = store.inRepository;
  const base =
    (await exists(git, last.head.commit)) && (await mergeBase(git, last.head.commit, [head.commit]));
  const left = new Set(base ? (await diffTrees(git, last.head.commit, base)).map(({ path }) => path) : []);
  const there = await listTree(git, head.commit, [...left]);
  for (const { path, after } of edits.git)
    if (left.has(path) && isSame(there.get(path), after)) mark(facts, path, 'unsure');
}

/** Files that were there all along, and only began or ceased to be ignored or watched. */
async function markFound(
  facts: Facts,
  snapshot: Snapshot,
  ignored: IgnoredFiles,
  watch: Watch,
): Promise<void> {
  const { store, history, last, edits, since } = facts;
  const onlyInGit = withoutPathsOf(edits.git, edits.disk);
  const isOnlyInGit = new Set(onlyInGit.map(({ path }) => path));
  const hidden = onlyInGit.filter(({ path, after }) => !after && path.startsWith(store.info.scope));
  if (hidden.length > 0) {
    const { commit } = last.head ?? {};
    const tracked = commit
      ? await listTree(
          store.inRepository,
          commit,
          hidden.map(({ path }) => path),
        )
      : null;
    for (const { path } of hidden) if (!tracked?.has(path)) mark(facts, path, 'elsewhere');
  }

  const deleted = new Set(edits.disk.filter(({ after }) => !after).map(({ before }) => before?.id));
  const added = edits.disk
    .concat(onlyInGit)
    .filter(
      ({ path, before, after }) => !before && after && !path.startsWith(BITS) && !deleted.has(after.id),
    );
  const stats = await facts.statsOf(added.map(({ path }) => pathOf(path)));
  const { gone } = ignored;
  const renamed =
    gone.length > 0 && deleted.size > 0 ? await store.renames([last.tree, snapshot.tree]) : null;
  // A file that the agent renamed and edited is old too, and builds delete their output all the time.
  const hasMoved = (key: string, stat: Stat | null | undefined): boolean =>
    !renamed?.has(key) && gone.some((path) => !isGenerated(path) || (stat?.modifiedAt ?? Infinity) <= since);
  const found = added.filter(({ path: key }) => {
    const path = pathOf(key);
    const stat = stats.get(path);
    const isOld = (stat?.bornAt ?? Infinity) <= since;
    const wasSeen = isOnlyInGit.has(key) && stat?.kind !== 'folder' && path.startsWith(store.info.scope);
    const isNewlyWatched = watch.covers(path) && (stat?.changedAt ?? Infinity) <= since;
    return (
      wasSeen ||
      ignored.wasThere(path, stat?.bornAt ?? Infinity, since) ||
      (isOld && (hasMoved(key, stat) || isNewlyWatched || key.startsWith(LINKED)))
    );
  });
  if (found.length === 0) return;
  const steps = await stepsOf(store, 'disk', history);
  const agents = new Set(
    steps
      .flatMap((step) => (step.by === 'agent' ? step.edits : []))
      .flatMap(({ path, before }) => (before ? [] : path)),
  );
  const ownIgnored = store.notes
    .get()
    .ignored.flatMap(([path, by]) => (by === 'agent' || by === 'check' ? path : []));
  const isAgents = (path: string): boolean =>
    agents.has(path) || ownIgnored.some((own) => own === path || (own.endsWith('/') && path.startsWith(own)));
  for (const { path } of found) if (!isAgents(path)) mark(facts, pathOf(path), 'elsewhere');
}

async function split(
  facts: Facts,
  snapshot: Snapshot,
  shift: Shift,
  { met, squashed }: Foreign,
  commits: string[],
): Promise<Checkpoint[]> {
  const { store, last, edits, authors } = facts;
  const { head, readAt } = snapshot;
  const { personsUntil } = store.notes.get();
  const editsBy = (author: Author, form: Form): FileEdit[] =>
    edits[form].filter(({ path }) => (authors[form].get(pathOf(path)) ?? shift.by) === author);
  const order: Author[] = ['elsewhere', shift.by, 'unsure'];
  const needed = order.filter(
    (author) =>
      FORMS.some((form) => editsBy(author, form).length > 0) ||
      (author === 'elsewhere' && met.length > 0) ||
      (author === shift.by && commits.length > 0),
  );
  if (needed.length === 0 && JSON.stringify(head) !== JSON.stringify(last.head)) needed.push('elsewhere');

  const checkpoints: Checkpoint[] = [];
  for (const by of needed) {
    const before = checkpoints.at(-1) ?? last;
    const [tree = '', gitTree = ''] = await Promise.all(
      FORMS.map(async (form) =>
        by === needed.at(-1) ? treeIn(form, snapshot) : store.amend(treeIn(form, before), editsBy(by, form)),
      ),
    );
    const checkpoint: Checkpoint = {
      ...treesOf(tree, gitTree),
      by,
      round: shift.round,
      at: shift.at,
      readAt,
      ...(head && { head }),
    };
    if (by === 'agent' && personsUntil > facts.since) checkpoint.personsUntil = personsUntil;
    if (by === shift.by && commits.length > 0) checkpoint.commits = commits;
    if (by === needed[0] && !isDeepStrictEqual(squashed, squashedIn(facts.history)))
      checkpoint.squashed = squashed;
    if (by === 'elsewhere' && met.length > 0) {
      const [from, to] = await store.pairOf(met, tree);
      await keepObjects(store, [from, to]);
      checkpoint.merged = { from, to };
    }
    checkpoints.push(checkpoint);
  }
  return checkpoints;
}
