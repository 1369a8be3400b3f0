import { posix } from 'node:path';
import type { FileEdit } from '../checkpoints/entries';
import type { Store } from '../checkpoints/store';

/** The person's ignored files that went along with a moved folder. No checkpoint has them, so they do not go back with it. */
export function strandedBy({ notes }: Store, edits: FileEdit[]): string[] {
  const { lost, ignored } = notes.get();
  if (lost.length === 0) return [];
  const returning = new Set(edits.flatMap(({ path, before }) => (before ? [] : path)));
  const goesBack = (entry: string, home: string): boolean => {
    if (posix.basename(entry) !== posix.basename(home)) return false;
    let [from, to] = [entry, home];
    while (from !== to && posix.basename(from) === posix.basename(to))
      [from, to] = [posix.dirname(from), posix.dirname(to)];
    const folder = from === '.' ? '' : `${from}/`;
    return edits.some(
      ({ path, after }) =>
        !after && path.startsWith(folder) && returning.has(posix.join(to, path.slice(folder.length))),
    );
  };
  return ignored.flatMap(([entry]) => (lost.some((home) => goesBack(entry, home)) ? entry : []));
}
