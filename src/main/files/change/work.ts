import type { Checkpoint } from '../../../shared/checkpoint';
import type { ChangedFile } from '../../../shared/proof';
import { isSame } from '../../git/trees';
import { BITS, pathOf, type FileEdit, type Version } from '../checkpoints/entries';
import { stepsOf } from '../checkpoints/steps';
import { treeIn, type Form, type Store } from '../checkpoints/store';
import { tracksOf, type Track, type Tracked } from './authorship';

/** A file that the goal changed. `path` and `from` start at the root of the checkout. */
export interface Change extends ChangedFile {
  /** Its paths in the trees: the old one first, if it was renamed. */
  keys: string[];
  /** Base and result, or as much of them as has changed. */
  trees: [string, string];
  form: Form;
  /** The ids of its content. */
  before: string;
  after: string;
  /** What the agent last wrote, which stays the same when a check or the person touches the file. */
  written: Version | null;
  byAgent: boolean;
  isOutput: boolean;
  isUnsure: boolean;
  isLarge: boolean;
}

/** Names the agent's work in the file. */
export const fingerprintOf = ({ path, from, written, before }: Change): string =>
  `${path}\0${from ?? ''}\0${written?.mode ?? '000000'}\0${written?.id ?? '0'.repeat(before.length)}`;

/** The goal's part of what happened between two checkpoints, in one form. */
export interface Work extends Tracked {
  start: string;
  changes: Change[];
}

export async function workIn(store: Store, form: Form, checkpoints: Checkpoint[]): Promise<Work> {
  const [start = '', last = ''] = [checkpoints[0], checkpoints.at(-1)].map((one) => one && treeIn(form, one));
  const steps = await stepsOf(store, form, checkpoints);
  const { tracks, when, unmerged, merged } = await tracksOf(store, steps, 'review');
  const changed = new Map<string, Track>();
  let isAllOfIt = true;
  tracks.forEach((track, key) => {
    const { first, base, now } = track;
    const isSameFile = isSame(base, now);
    if (!isSameFile && !key.startsWith(BITS)) changed.set(key, track);
    if (!isSame(first, base) || now?.large || base?.large || (!isSameFile && key.startsWith(BITS)))
      isAllOfIt = false;
  });
  const trees: Change['trees'] = isAllOfIt ? [start, last] : await store.pairOf(storedIn(changed), start);

  const sources = await renamesIn(store, trees, changed);
  const moved = new Set(sources.values());
  const shared = { trees, form, noId: '0'.repeat(start.length) };
  const changes: Change[] = [];
  changed.forEach((track, key) => {
    if (moved.has(key)) return;
    const fromKey = sources.get(key);
    changes.push(
      changeOf(key, track, shared, fromKey, fromKey === undefined ? undefined : changed.get(fromKey)),
    );
  });
  return { start, changes, tracks, when, unmerged, merged };
}

function storedIn(changed: Map<string, Track>): FileEdit[] {
  const edits: FileEdit[] = [];
  changed.forEach(({ base, now }, path) => {
    if (!base?.large && !now?.large) edits.push({ path, before: base, after: now });
  });
  return edits;
}

/** The old path of each renamed file, by its new one. */
async function renamesIn(
  store: Store,
  trees: string[],
  changed: Map<string, Track>,
): Promise<Map<string, string>> {
  const tracks = [...changed.values()];
  if (!tracks.some(({ base }) => !base) || !tracks.some(({ now }) => !now)) return new Map();
  return store.renames(trees);
}

function changeOf(
  key: string,
  track: Track,
  { trees, form, noId }: Pick<Change, 'trees' | 'form'> & { noId: string },
  fromKey?: string,
  source?: Track,
): Change {
  const { now, agent } = track;
  const { base } = source ?? track;
  const [path, from] = [pathOf(key), fromKey && pathOf(fromKey)];
  return {
    path,
    change: from ? 'renamed' : !base ? 'added' : now ? 'modified' : 'deleted',
    from,
    keys: fromKey ? [fromKey, key] : [key],
    trees,
    form,
    before: base?.id ?? noId,
    after: now?.id ?? noId,
    written: agent ? agent.left : now,
    byAgent: Boolean(agent ?? source?.agent),
    isOutput: track.isOutput && !source,
    isUnsure: track.isUnsure || Boolean(source?.isUnsure),
    isLarge: Boolean(base?.large ?? now?.large),
  };
}
