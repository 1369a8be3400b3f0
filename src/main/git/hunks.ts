import { readBlobs, writeBlob } from './blobs';
import type { Git } from './runner';
import { isPlainFile, isSame, type Edit, type Entry } from './trees';

/** Lines count from 0, and an end is the first line past the hunk. */
export interface Hunk {
  oldStart: number;
  oldEnd: number;
  newStart: number;
  newEnd: number;
}

/** Of two blobs. Null where one is binary. */
export async function hunksBetween(git: Git, from: string, to: string): Promise<Hunk[] | null> {
  if (from === to) return [];
  const flags = ['--no-ext-diff', '--no-color', '-U0', '--inter-hunk-context=0'];
  const printed = await git.text(['diff', ...flags, from, to]);
  return /^Binary /m.test(printed) ? null : parseHunks(printed);
}

export function parseHunks(patch: string): Hunk[] {
  // A side with no lines names the line before it.
  const span = (line = '', count = '1'): [number, number] => {
    const start = Number(line) - (count === '0' ? 0 : 1);
    return [start, start + Number(count)];
  };
  return [...patch.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((match) => {
    const [[oldStart, oldEnd], [newStart, newEnd]] = [span(match[1], match[2]), span(match[3], match[4])];
    return { oldStart, oldEnd, newStart, newEnd };
  });
}

/** In Latin-1, which keeps every byte as it is. */
export const linesOf = async (git: Git, ids: string[]): Promise<string[][]> =>
  (await readBlobs(git, ids)).map((blob) => blob?.toString('latin1').split(/(?<=\n)/) ?? []);

/** A place where a change shows: a line that it wrote, or a gap that it left. */
export interface Trace {
  hunk: Hunk;
  line: number | null;
}

/** A change to one file, in parts that another version may have or lack. */
export interface Parts {
  traces: Trace[];
  tracesIn(version: Entry | null): Promise<Set<Trace>>;
  /** Whether the version has anything but the old lines in the place of one of these hunks. */
  isChangedIn(version: Entry | null, hunks: Set<Hunk>): Promise<boolean>;
  /** The file with all of the change but these hunks. */
  without(hunks: Set<Hunk>): Promise<Entry | null>;
}

/** Blank lines and brackets are alike in anybody's work. */
export const HAS_WORDS = /[\w\u0080-\u00ff]/;

export async function partsOf(git: Git, change: Pick<Edit, 'before' | 'after'>): Promise<Parts> {
  const { before, after } = change;
  if (!isPlainFile(after) || (before && !isPlainFile(before))) return asOnePart(change);
  const first = before?.id ?? (await writeBlob(git, Buffer.of()));
  const hunks = await hunksBetween(git, first, after.id);
  if (!hunks?.length) return asOnePart(change);
  const [old = [], lines = []] = await linesOf(git, [first, after.id]);
  const traces = hunks.flatMap((hunk): Trace[] => {
    const written = Array.from({ length: hunk.newEnd - hunk.newStart }, (_, at) => hunk.newStart + at);
    const telling = written.filter((line) => HAS_WORDS.test(lines[line] ?? ''));
    if (written.length === 0) return [{ hunk, line: null }];
    return (telling.length > 0 ? telling : written).map((line) => ({ hunk, line }));
  });
  return {
    traces,
    async tracesIn(version) {
      const differences = isPlainFile(version) ? await hunksBetween(git, after.id, version.id) : null;
      return new Set(differences ? traces.filter((trace) => !differences.some(covers(trace))) : []);
    },
    async isChangedIn(version, asked) {
      const differences = isPlainFile(version) ? await hunksBetween(git, first, version.id) : [];
      return differences?.some((one) => [...asked].some((hunk) => meets(one, hunk))) ?? true;
    },
    async without(unwanted) {
      if (unwanted.size === hunks.length) return before;
      const kept = [...lines];
      for (const { oldStart, oldEnd, newStart, newEnd } of hunks.filter((one) => unwanted.has(one)).reverse())
        kept.splice(newStart, newEnd - newStart, old.slice(oldStart, oldEnd).join(''));
      return { mode: after.mode, id: await writeBlob(git, Buffer.from(kept.join(''), 'latin1')) };
    },
  };
}

const covers =
  ({ hunk: { newStart: gap }, line }: Trace) =>
  ({ oldStart, oldEnd, newStart, newEnd }: Hunk): boolean =>
    line === null
      ? oldStart <= gap && gap <= oldEnd && newEnd - newStart > oldEnd - oldStart
      : oldStart <= line && line < oldEnd;

const meets = (a: Hunk, b: Hunk): boolean => a.oldStart <= b.oldEnd && b.oldStart <= a.oldEnd;

/** For a change that has no lines: a deletion, a link, a mode or a binary file. */
function asOnePart({ before, after }: Pick<Edit, 'before' | 'after'>): Parts {
  const traces = [{ hunk: { oldStart: 0, oldEnd: 0, newStart: 0, newEnd: 0 }, line: null }];
  const isOnlyMode = before?.id === after?.id;
  const has = (version: Entry | null): boolean =>
    isOnlyMode ? version?.mode === after?.mode : isSame(version, after);
  return {
    traces,
    tracesIn: async (version) => new Set(has(version) ? traces : []),
    isChangedIn: async (version) => version !== null && !isSame(version, before),
    without: async (hunks) => (hunks.size > 0 ? before : after),
  };
}
