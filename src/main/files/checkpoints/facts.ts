import type { Author, Checkpoint } from '../../../shared/checkpoint';
import type { Stat } from '../../system/file-system/api';
import type { FileEdit } from './entries';
import type { Form, Store } from './store';

type ByForm<Value> = Record<Form, Value>;
export const FORMS: Form[] = ['disk', 'git'];

/** What the rules that tell a change's author have to go on. */
export interface Facts {
  store: Store;
  history: Checkpoint[];
  last: Checkpoint;
  edits: ByForm<FileEdit[]>;
  /** When the last checkpoint was read. */
  since: number;
  /** Those that are not the shift's, by path. */
  authors: ByForm<Map<string, Author>>;
  /** Has at least these, as they were after the snapshot had read them. */
  statsOf(paths: string[]): Promise<Map<string, Stat | null>>;
}

export function readingOnce(store: Store): Facts['statsOf'] {
  const known = new Map<string, Stat | null>();
  return async (paths) => {
    const unread = paths.filter((path) => !known.has(path));
    const stats = await store.files.stat(unread.map(store.full));
    unread.forEach((path, at) => known.set(path, stats[at] ?? null));
    return known;
  };
}

export function mark({ authors }: Facts, path: string, author: Author): void {
  for (const form of FORMS) authors[form].set(path, author);
}

export function withoutPathsOf(edits: FileEdit[], others: FileEdit[]): FileEdit[] {
  if (edits === others) return [];
  const paths = new Set(others.map(({ path }) => path));
  return edits.filter(({ path }) => !paths.has(path));
}
