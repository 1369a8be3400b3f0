import type { Version } from '../../files/checkpoints/entries';
import type { Store } from '../../files/checkpoints/store';
import { parseHunks } from '../../git/hunks';
import type { CodeFile, Part } from '../../goals/judging/probes';
import { writeText, type FileChange, type TextOf } from './edits';
import { isCode, substanceOf } from './substance';

/** In a file with more, telling each from a comment would take too long. */
const MAX_SIFTED_HUNKS = 100;

/** It put `lines` lines at the index `at`, in place of `removed`. */
interface Hunk {
  at: number;
  lines: number;
  removed: string[];
}

export interface HunkedFile {
  file: FileChange;
  lines: string[];
  hunks: Hunk[];
}

const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const textWithout = (lines: string[], hunks: Hunk[]): string =>
  hunks
    .reduceRight(
      (left, hunk) => [...left.slice(0, hunk.at), ...hunk.removed, ...left.slice(hunk.at + hunk.lines)],
      lines,
    )
    .join('');

async function hunksBetween(store: Store, origin: Version, now: Version, before: string[]): Promise<Hunk[]> {
  const patch = await store.git.text([
    'diff',
    '--no-ext-diff',
    '--no-textconv',
    '--no-color',
    '--text',
    '-U0',
    '--inter-hunk-context=0',
    origin.id,
    now.id,
  ]);
  return parseHunks(patch).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    at: newStart,
    lines: newEnd - newStart,
    removed: before.slice(oldStart, oldEnd),
  }));
}

/** The files of the code's change, each with those of its hunks that are more than comments or tests. */
export async function hunkedFiles(store: Store, files: FileChange[], textOf: TextOf): Promise<HunkedFile[]> {
  const found: HunkedFile[] = [];
  for (const file of files) {
    const { path, origin, now, side } = file;
    const [before, after] = [textOf(origin), textOf(now)];
    if (side !== 'code' || !isCode(path) || !now || before === undefined || after === undefined) continue;
    const [lines, substance] = [linesOf(after), substanceOf(path, after)];
    if (substance === substanceOf(path, before)) continue;
    const all = origin
      ? await hunksBetween(store, origin, now, linesOf(before))
      : [{ at: 0, lines: lines.length, removed: [] }];
    const matters = (hunk: Hunk): boolean => substanceOf(path, textWithout(lines, [hunk])) !== substance;
    found.push({ file, lines, hunks: all.length > MAX_SIFTED_HUNKS ? all : all.filter(matters) });
  }
  return found.filter(({ hunks }) => hunks.length > 0);
}

export const codeFileOf = ({ file, hunks }: HunkedFile): CodeFile => ({
  path: file.path,
  hunks: hunks.map(({ at, lines }) => ({ line: Math.max(1, lines === 0 ? at : at + 1), lines })),
});

export async function treeWithout(
  store: Store,
  both: string,
  files: HunkedFile[],
  part: Part,
): Promise<string> {
  const found = files.find(({ file }) => file.path === part.path);
  if (!found?.file.now) throw new Error(`${part.path} is no part of the code's change.`);
  const { key, now, origin } = found.file;
  const hunks = found.hunks.filter((_, at) => part.hunk === 'all' || part.hunk === at);
  const after = origin && (await writeText(store, now, textWithout(found.lines, hunks)));
  return store.amend(both, [{ path: key, before: now, after }]);
}
