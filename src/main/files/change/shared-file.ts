import { writeBlob } from '../../git/blobs';
import { hunksBetween, linesOf, type Hunk } from '../../git/hunks';
import { isPlainFile } from '../../git/trees';
import type { Version } from '../checkpoints/entries';
import type { Store } from '../checkpoints/store';

interface Range {
  of: 'base' | 'edited';
  start: number;
  end: number;
}

/**
 * The agent turned `base` into `worked`, and the person turned that into `edited`. This is `edited` without the
 * agent's lines, so that the difference between the two is the agent's alone. A merge would not do: it gives
 * up on neighbouring lines.
 */
export async function withoutAgentLines(
  store: Store,
  base: Version | null,
  worked: Version,
  edited: Version,
): Promise<Version | null> {
  if (![base ?? worked, worked, edited].every(isPlainFile)) return edited;
  const id = await store.recall('small', ['lines', base?.id, worked.id, edited.id].join(), async () => {
    const first = base?.id ?? (await writeBlob(store.git, Buffer.of()));
    const [byAgent, byPerson, [ofBase = [], ofEdited = []]] = await Promise.all([
      hunksBetween(store.git, first, worked.id),
      hunksBetween(store.git, worked.id, edited.id),
      linesOf(store.git, [first, edited.id]),
    ]);
    if (!byAgent || !byPerson) return edited.id;
    const text = rangesWithoutAgent(byAgent, byPerson)
      .flatMap(({ of, start, end }) => (of === 'base' ? ofBase : ofEdited).slice(start, end))
      .join('');
    return base || text ? writeBlob(store.git, Buffer.from(text, 'latin1')) : null;
  });
  return id === null ? null : { mode: base && worked.mode === edited.mode ? base.mode : edited.mode, id };
}

export async function onlyGainsLines(
  { git }: Pick<Store, 'git'>,
  before: Version,
  after: Version,
): Promise<boolean> {
  if (![before, after].every(isPlainFile)) return false;
  return /^[1-9]\d*\t0\t/.test(await git.text(['diff', '--numstat', before.id, after.id]));
}

function rangesWithoutAgent(byAgent: Hunk[], byPerson: Hunk[]): Range[] {
  const shiftAt = (line: number): number => {
    const last = byPerson.findLast(({ oldEnd }) => oldEnd <= line);
    return last ? last.newEnd - last.oldEnd : 0;
  };
  const isReplaced = (line: number): boolean =>
    byPerson.some(({ oldStart, oldEnd }) => oldStart <= line && line < oldEnd);

  const ranges: Range[] = [];
  let next = 0;
  const skip = (start: number, end: number): void => {
    if (start > next) ranges.push({ of: 'edited', start: next, end: start });
    next = Math.max(next, end);
  };
  for (const { oldStart, oldEnd, newStart, newEnd } of byAgent) {
    const written = Array.from({ length: newEnd - newStart }, (_, index) => newStart + index);
    const left = written.filter((line) => !isReplaced(line)).map((line) => line + shiftAt(line));
    // Where the person wrote over all of a hunk, or into the gap that it left, the place is theirs.
    const isOverwritten =
      written.length > 0
        ? left.length === 0
        : byPerson.some((hunk) =>
            hunk.oldStart === hunk.oldEnd
              ? hunk.oldStart === newStart && hunk.newEnd - hunk.newStart >= oldEnd - oldStart
              : hunk.oldStart < newStart && newStart < hunk.oldEnd,
          );
    if (isOverwritten) continue;
    const place = left[0] ?? newStart + shiftAt(newStart);
    skip(place, place);
    if (oldEnd > oldStart) ranges.push({ of: 'base', start: oldStart, end: oldEnd });
    for (const line of left) skip(line, line + 1);
  }
  skip(Infinity, Infinity);
  return ranges;
}
