import { emptyBlob, isPlainFile, isSame, versionOf } from '../../git/trees';
import { EXTRAS, type FileEdit, type Version } from '../checkpoints/entries';
import { laterNames, type Merged, type Step } from '../checkpoints/steps';
import type { Store } from '../checkpoints/store';
import { onlyGainsLines, withoutAgentLines } from './shared-file';

/** One file's story, from the first checkpoint to the last. Null is no file. */
export interface Track {
  /** As in the first checkpoint's tree. */
  first: Version | null;
  /** The file with all that is not the goal's. The goal's change leads from here to `now`. */
  base: Version | null;
  now: Version | null;
  /** The last version that was all the person's, and their edits since. */
  origin: Version | null;
  personEdits: readonly FileEdit[];
  /** Null unless a change of the agent's is in the file: what it found, and what it last left. */
  agent: { found: Version | null; left: Version | null } | null;
  /** A check made the file, and wrote it last. */
  isOutput: boolean;
  /** Part of the change may be the person's. */
  isUnsure: boolean;
  /** Only where the agent renamed the file, and others have edited it since. */
  moved?: Moved;
  /** Where the person has renamed it since the agent changed it, the name that a branch may still have. */
  formerName?: string;
}

/** Their edits lead from `found` to `base`, which are versions of the file under its old name. */
export interface Moved {
  from: string;
  found: Version;
  base: Version;
}

export interface Tracked {
  tracks: Map<string, Track>;
  /** The track as it stood when the file last was in that version, if it ever was. It keeps to the one name. */
  when: (key: string, version: Version | null) => Track | undefined;
  /** The track before any merges that came while the file was in that version. They moved its base, and not the file. */
  unmerged: (track: Track) => Track;
  /** Files that commits from elsewhere changed too. */
  merged: Set<string>;
}

/**
 * `review` counts what may be the agent's as the agent's, so that nothing escapes the guard. `discard` counts only
 * what surely is, so that nothing of the person's is taken out.
 */
export type Purpose = 'review' | 'discard';

const NO_EDITS: Track['personEdits'] = [];

const untouched = (first: Version | null, version: Version | null): Track => ({
  first,
  base: version,
  now: version,
  origin: version,
  personEdits: NO_EDITS,
  agent: null,
  isOutput: false,
  isUnsure: false,
});

/** Follows each file that changed through the steps. */
export async function tracksOf(store: Store, steps: Step[], purpose: Purpose): Promise<Tracked> {
  const tracks = new Map<string, Track>();
  const earlier = new Map<string, Track>();
  const beforeMerge = new Map<Track, Track>();
  const lastMerges = new Map<string, Arrival>();
  const broughtBackByHand = new Set<string>();
  const apart = new Map<string, Track>();
  const when: Tracked['when'] = (key, version) => {
    const track = apart.get(key) ?? tracks.get(key);
    if (!track || isSame(track.now, version)) return track;
    const then = earlier.size > 0 ? earlier.get(`${versionOf(version)}\0${key}`) : undefined;
    return then ?? (isSame(track.first, version) ? untouched(version, version) : undefined);
  };

  let oldNames: Promise<Map<string, string>> | undefined;
  let hasMoved = false;

  async function afterOthers(step: Step, track: Track, edit: FileEdit): Promise<Track> {
    const edited = await afterPerson(store, track, edit);
    if (purpose === 'discard' || !edited.agent || (track.base && !track.moved)) return edited;
    const from =
      track.moved?.from ??
      (await (oldNames ??= oldNamesIn(store, steps.slice(0, steps.indexOf(step)), tracks))).get(edit.path);
    const moved = from === undefined ? undefined : await movedBy(store, track, edit, from, tracks.get(from));
    hasMoved ||= moved !== undefined;
    return { ...edited, moved };
  }

  function next(step: Step, track: Track, edit: FileEdit): Track | Promise<Track> {
    const { by, isUndo } = step;
    const { path, after } = edit;
    if (by === 'agent' || by === 'merge') return afterAgent(track, after);
    if (by === 'unsure' && purpose === 'review') return afterAgent({ ...track, isUnsure: true }, after);
    if (by === 'check')
      return purpose === 'review' ? afterCheck(track, after) : besideAgent(store, track, after);
    // Going back to an earlier version, as an undo or a stash does, brings back its authors too.
    const known = when(path, after);
    // An undo takes back no merge, so the base stays where one has moved it.
    const keepsBase = !lastMerges.has(path) || isSame(known?.base, track.base);
    if (isUndo || by === 'discard') return known && keepsBase ? known : afterUndo(track, after);
    // Any two deletions look alike, so one is the agent's only if the person had set just that aside.
    const isBack = known && (after || (known.agent && broughtBackByHand.has(path)));
    // A version from before a merge does not take that merge's work out: the person has gone back behind it.
    return isBack ? (beforeMerge.get(known) ?? known) : afterOthers(step, track, edit);
  }

  for (const step of steps) {
    oldNames = undefined;
    for (const merged of step.merged) {
      const trackOf = ({ path, had }: Merged): Track => tracks.get(path) ?? untouched(had, had);
      const track = trackOf(merged);
      const last = lastMerges.get(merged.path);
      const moved =
        last && isGivenUp(last, merged, track)
          ? onBase(track, last.found)
          : await afterMerge(store, track, merged, trackOf(merged.source ?? merged));
      lastMerges.set(merged.path, { edit: merged, found: track, left: moved });
      tracks.set(merged.path, moved);
      beforeMerge.set(moved, track);
    }
    const unsureGone: string[] = [];
    const unsureContent = new Set(step.edits.some(({ before }) => !before) ? unsureIdsIn(tracks) : []);
    const followed = new Map<string, Track>();
    for (const [to, from] of purpose === 'review' ? await personsRenames(store, step, tracks) : []) {
      const [track, after = null] = [tracks.get(from), step.edits.find(({ path }) => path === to)?.after];
      const edited = track && (await afterOthers(step, track, { path: from, before: track.now, after }));
      if (edited?.agent) followed.set(to, { ...edited, first: null, formerName: track?.formerName ?? from });
    }
    for (const edit of step.edits) {
      const track = tracks.get(edit.path);
      if (track?.isUnsure && !edit.after) unsureGone.push(edit.path);
      if (track) earlier.set(`${versionOf(track.now)}\0${edit.path}`, track);
      const moved = followed.get(edit.path) ?? next(step, track ?? untouched(edit.before, edit.before), edit);
      // Most need no merge, and an await for each file would be most of the time.
      tracks.set(edit.path, moved instanceof Promise ? await moved : moved);
      if (!edit.before)
        broughtBackByHand[step.by === 'agent' || step.by === 'discard' || step.isUndo ? 'delete' : 'add'](
          edit.path,
        );
    }
    // What may be the person's is no surer under a new name.
    const copies = step.edits.filter(({ before, after }) => !before && unsureContent.has(after?.id));
    const names = (await laterNames(store, [step], unsureGone)).values();
    for (const path of [...names, ...copies.map((copy) => copy.path)]) {
      const track = tracks.get(path);
      if (track?.agent) tracks.set(path, { ...track, isUnsure: true });
    }
  }
  // A renamed file's base lies under its old name, and so do the edits that others made to it.
  for (const [path, track] of hasMoved ? tracks : []) {
    const source = track.moved && tracks.get(track.moved.from);
    const base = track.moved && isMovedAway(source) && (await withEditsOf(store, track.moved, source.base));
    if (!track.moved || !source || !base) continue;
    const { from } = track.moved;
    apart.set(path, track).set(from, apart.get(from) ?? source);
    tracks.set(from, { ...source, base }).set(path, { ...track, base: null });
  }
  const unmerged = (track: Track): Track => {
    const before = beforeMerge.get(track);
    return before ? unmerged(before) : track;
  };
  return { tracks, when, unmerged, merged: new Set(lastMerges.keys()) };
}

/** Of the files that hold the agent's work, by the new name. */
async function personsRenames(
  store: Store,
  step: Step,
  tracks: Map<string, Track>,
): Promise<[string, string][]> {
  const holdsWork = (path: string): boolean => Boolean(tracks.get(path)?.agent) && !path.startsWith(EXTRAS);
  if (step.by !== 'person' || step.isUndo || !step.edits.some(({ path, after }) => !after && holdsWork(path)))
    return [];
  return [...(await store.renames(step.trees))].filter(([to, from]) => holdsWork(from) && !tracks.has(to));
}

function* unsureIdsIn(tracks: Map<string, Track>): Iterable<string | undefined> {
  for (const { isUnsure, now } of tracks.values())
    if (isUnsure && now && now.id !== emptyBlob(now.id)) yield now.id;
}

const isMovedAway = (track?: Track): track is Track & { base: Version } =>
  track !== undefined && track.agent !== null && !track.now && isPlainFile(track.base);

/** Undefined where they do not fit that version. */
export async function withEditsOf(
  store: Store,
  moved: Moved,
  version: Version | null,
): Promise<Version | undefined> {
  return (await store.merge({ base: moved.found, ours: moved.base, theirs: version })) ?? undefined;
}

/** By the present name. */
async function oldNamesIn(
  store: Store,
  steps: Step[],
  tracks: Map<string, Track>,
): Promise<Map<string, string>> {
  const gone = [...tracks].flatMap(([path, track]) => (isMovedAway(track) && !track.moved ? path : []));
  return new Map([...(await laterNames(store, steps, gone))].map(([from, to]) => [to, from]));
}

async function movedBy(
  store: Store,
  { moved, now }: Track,
  { after }: FileEdit,
  from: string,
  source?: Track,
): Promise<Moved | undefined> {
  if (!isMovedAway(source) || !isPlainFile(now) || !isPlainFile(after)) return undefined;
  const before = moved ? await withEditsOf(store, moved, source.base) : source.base;
  const base = before && (await withoutAgentLines(store, before, now, after));
  return base ? { from, found: source.base, base } : undefined;
}

function afterAgent(track: Track, now: Version | null): Track {
  const found = track.agent ? track.agent.found : track.now;
  const isUndone = isSame(now, found) || isSame(now, track.base);
  const { first, base, origin, personEdits } = track;
  const agent = isUndone ? null : { found, left: now };
  const isUnsure = track.isUnsure && !isUndone;
  const next = { first, base, now, origin, personEdits, agent, isOutput: false, isUnsure };
  const { moved, formerName } = track;
  return moved || formerName ? { ...next, moved, formerName } : next;
}

/** An undo only moves the goal's own work, so what is left of that is still the agent's. */
function afterUndo(track: Track, now: Version | null): Track {
  const agent = isSame(now, track.base) ? null : { found: track.base, left: now };
  return { ...track, now, agent, isOutput: false, isUnsure: track.isUnsure && agent !== null };
}

function afterCheck(track: Track, now: Version | null): Track {
  const { agent, base } = track;
  const isUndone = agent !== null && (isSame(now, agent.found) || isSame(now, base));
  const isAgentsFile = agent !== null && agent.found === null;
  return { ...track, now, agent: isUndone ? null : agent, isOutput: base === null && !isAgentsFile };
}

/** The person can save a file while a check runs, so such a change stays, unless it only reworks the agent's lines. */
async function besideAgent(store: Store, track: Track, now: Version | null): Promise<Track> {
  if (!track.agent) return untouched(track.first, now);
  const base =
    track.now && now && (await onlyGainsLines(store, track.now, now))
      ? await withoutAgentLines(store, track.base, track.now, now)
      : await store.merge({ base: track.now, ours: now, theirs: track.base }, 'theirs');
  return { ...track, now, base: base ?? null };
}

async function afterPerson(store: Store, track: Track, edit: FileEdit): Promise<Track> {
  const { agent, now: worked } = track;
  const now = edit.after;
  if (!agent || !worked || !now) return untouched(track.first, now);
  const base = await withoutAgentLines(store, track.base, worked, now);
  if (isSame(base, now)) return untouched(track.first, now);
  const personEdits = [...track.personEdits, edit];
  return { ...track, base, now, personEdits, agent: { found: base, left: agent.left }, isOutput: false };
}

/** Work from elsewhere joins the base, so what the file then lacks of it is the goal's change. */
async function afterMerge(store: Store, track: Track, merged: Merged, underOldName: Track): Promise<Track> {
  const { before } = merged.source ?? merged;
  const moved = async (ours: Version | null): Promise<Version | null> =>
    (await store.merge({ base: before, ours, theirs: merged.after }, 'theirs')) ?? null;
  const [base, origin] = [await moved(underOldName.base), await moved(underOldName.origin)];
  return onBase({ ...track, isUnsure: underOldName.isUnsure }, { base, origin });
}

function onBase(track: Track, { base, origin }: Pick<Track, 'base' | 'origin'>): Track {
  const agent = isSame(base, track.now) ? null : { found: base, left: track.now };
  return { ...track, base, origin, agent, isOutput: false };
}

/** A merge into one file, with the track before and after it. */
interface Arrival {
  edit: Merged;
  found: Track;
  left: Track;
}

/** To merge the reverse would not bring back a base that the merge had written over. */
const isGivenUp = ({ edit, left }: Arrival, next: Merged, track: Track): boolean =>
  !edit.source &&
  isSame(edit.before, next.after) &&
  isSame(edit.after, next.before) &&
  isSame(left.base, track.base);
