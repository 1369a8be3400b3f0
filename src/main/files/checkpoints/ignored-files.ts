import type { Checkpoint } from '../../../shared/checkpoint';
import type { Stat } from '../../system/file-system/api';
import { foldersAbove } from '../../system/file-system/names';
import { isGenerated } from './limits';
import type { IgnoredBy } from './notes';
import { treeIn, type Store } from './store';

/** Whose each ignored file and folder is. No checkpoint holds them, so this is all that is known once one shows. */

/** Whether the path is one of these files, or in one of these folders, which end in a slash. */
export const isAmong = (entries: string[], path: string): boolean =>
  entries.some((entry) => entry === path || (entry.endsWith('/') && path.startsWith(entry)));

/** What an ignore rule hid when the goal began, or while the person made it. */
export const personsIgnored = ({ notes }: Store): string[] =>
  notes.get().ignored.flatMap(([entry, by]) => (by === 'start' || by === 'person' ? entry : []));

/** Those of them that git shows by this checkpoint, wholly or in part. */
export async function unignoredIn(store: Store, checkpoint: Checkpoint): Promise<string[]> {
  // A goal may work inside an ignored folder.
  const entries = personsIgnored(store).filter((entry) => !isAmong([entry], store.info.prefix));
  const files = await store.list(treeIn('git', checkpoint), entries);
  const shown = new Set([...files.keys()].flatMap((path) => [path, ...foldersAbove(path)]));
  return entries.filter((entry) => shown.has(entry));
}

export class IgnoredFiles {
  private constructor(
    private readonly store: Store,
    private readonly earlier: Map<string, IgnoredBy>,
    private readonly stats: Map<string, Stat | null>,
  ) {}

  /** `listed` are those that are ignored now. */
  static async read(store: Store, listed: string[]): Promise<IgnoredFiles> {
    const earlier = new Map(store.notes.get().ignored);
    const isListed = new Set(listed);
    const paths = [
      ...listed.filter((path) => !earlier.has(path)),
      ...[...earlier.keys()].filter((path) => !isListed.has(path)),
    ];
    const stats = await store.files.stat(paths.map(store.full));
    return new IgnoredFiles(store, earlier, new Map(paths.map((path, at) => [path, stats[at] ?? null])));
  }

  private isPersons(path: string): boolean {
    return this.earlier.get(path) === 'start' || this.earlier.get(path) === 'person';
  }

  /** What of the person's has left its place, and may be what shows in another. */
  get gone(): string[] {
    return [...this.stats].flatMap(([path, stat]) => (!stat && this.isPersons(path) ? path : []));
  }

  /** Whether a file that shows for the first time was the person's all along. `since` is when the last checkpoint was read. */
  wasThere(path: string, bornAt: number, since: number): boolean {
    const { personsUntil, lost } = this.store.notes.get();
    if (this.isPersons(path)) return true;
    if (bornAt > Math.max(since, personsUntil)) return false;
    return isAmong(lost, path) || foldersAbove(path).some((folder) => this.isPersons(folder));
  }

  /** `isTheirs`: whoever removed some was the person. */
  save(ownerOf: (stat: Stat) => IgnoredBy, isTheirs: boolean): void {
    const next = new Map(this.earlier);
    for (const [path, stat] of this.stats)
      if (!stat) next.delete(path);
      else if (!next.has(path)) next.set(path, ownerOf(stat));
    const lost = [
      ...this.store.notes.get().lost,
      ...(isTheirs ? [] : this.gone.filter((path) => !isGenerated(path))),
    ];
    this.store.notes.update({
      ignored: [...next],
      lost: [...new Set(lost)].filter((path) => !next.has(path)),
    });
  }
}
