import { LINKED, withLargeInPlace, type Version } from '../../../files/checkpoints/entries';
import type { Store } from '../../../files/checkpoints/store';
import { emptyTree, parseEdits, SUBMODULE_MODE } from '../../../git/trees';
import { liesIn } from '../../../system/file-system/names';
import type { OldStore } from './open';

/** Reads old trees file by file. */

export type FileMap = Map<string, Version | null>;

export interface Stories {
  /** The files that are the same in all trees. */
  constant: FileMap;
  /** Each other file, as each tree has it. */
  varying: Map<string, (Version | null)[]>;
  /** Format 1 saw neither into submodules nor behind links. */
  wasBlindTo(path: string): boolean;
}

export const isSubmodule = (version: Version | null | undefined): boolean =>
  version?.mode === SUBMODULE_MODE && !version.large;

export async function filesIn(store: Store, tree: string): Promise<FileMap> {
  return new Map((await store.editsBetween(emptyTree(tree), tree)).map(({ path, after }) => [path, after]));
}

export async function storiesOf({ info, store, read }: OldStore, trees: string[]): Promise<Stories> {
  const [start = ''] = trees;
  const constant = await filesIn(store, start);
  const submodules = new Set([...constant].flatMap(([path, one]) => (isSubmodule(one) ? `${path}/` : [])));
  const wasBlindTo = (path: string): boolean =>
    info.format1 !== undefined && (path.startsWith(LINKED) || liesIn(submodules, path));
  // Ignored files that were there before a later glob or check named them, each as it was first seen.
  const firstSeen = withLargeInPlace((parseEdits(await read('adopted')).get('') ?? []).toReversed());
  const adopted = new Map(firstSeen.map(({ path, after }) => [path, after]));

  const changes = (await store.editsIn(trees.map((tree) => [start, tree]))).map(
    (edits): FileMap => new Map(edits.map(({ path, after }) => [path, after])),
  );
  const varying: Stories['varying'] = new Map();
  for (const path of new Set([...changes, adopted].flatMap((files) => [...files.keys()]))) {
    const story = changes
      .map((files) => (files.has(path) ? files : constant).get(path) ?? null)
      .map((version) => (isSubmodule(version) ? null : version));
    const first = story.findIndex(Boolean);
    const earlier = adopted.get(path) ?? (wasBlindTo(path) && first <= 2 ? story[first] : null);
    varying.set(path, story.fill(earlier ?? null, 0, first < 0 ? undefined : first));
  }
  for (const [path, version] of constant)
    if (varying.has(path) || isSubmodule(version)) constant.delete(path);
  return { constant, varying, wasBlindTo };
}
