import type { FileDiff } from '../../../shared/checkpoint';
import { clip, clipMiddle, oneLine } from '../../../shared/format';
import type { ChangedFile } from '../../../shared/proof';
import { fairShares, firstLines } from './room';

const GENERATED = [
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/,
  /\.(lock|lockb|lockfile|map|snap|min\.js|min\.css|pb\.go|generated\.\w+)$|_pb2\.py$/,
  /(^|\/)(node_modules|vendor|dist|coverage|generated|__generated__)\//,
];
const OMISSIONS = { binary: 'binary', secret: 'may hold secrets', 'too-large': 'too large' };
/** A shorter excerpt shows nothing, so its file is only named. */
const SHORTEST_EXCERPT = 300;
const CUT = ' [cut]';

export interface ShownDiff {
  text: string;
  /** Every changed line of every file is in `text`. */
  uncut: boolean;
}

/** A file's change, with words on which rounds it covers. */
export type LabelledDiff = FileDiff & { label?: string };

interface Entry {
  heading: string;
  hunks: string;
  generated: boolean;
  /** False where lines were missing before it came here. */
  intact: boolean;
}

export function fileLine({ change, path, from }: ChangedFile): string {
  return clip(oneLine(`${change} ${from ? `${from} -> ` : ''}${path}`), 300);
}

/** Source comes first, and each file has a fair share, so that a huge one cannot push another out. */
export function presentDiff(files: LabelledDiff[], maxChars: number): ShownDiff {
  const entries = files.map(entryOf).sort((a, b) => Number(a.generated) - Number(b.generated));
  const fits = sum(entries.map(sizeOf)) <= maxChars;
  const namesRoom = fits ? 0 : Math.min(maxChars / 5, sum(entries.map(({ heading }) => heading.length + 1)));
  let room = maxChars - namesRoom;
  const shown: string[] = [];
  const named: string[] = [];
  for (const generated of [false, true]) {
    const group = entries.filter((entry) => entry.generated === generated);
    let needed = 0;
    const seated = group.filter((entry) => (needed += leastOf(entry)) <= room);
    const extras = fairShares(
      seated.map((entry) => sizeOf(entry) - leastOf(entry)),
      room - sum(seated.map(leastOf)),
    );
    const texts = seated.map((entry, index) => excerpt(entry, leastOf(entry) + (extras[index] ?? 0)));
    room -= sum(texts.map((text) => text.length + 1));
    shown.push(...texts);
    for (const { heading } of group.slice(seated.length)) named.push(heading);
  }
  if (named.length > 0) shown.push(`Not shown, for lack of room:\n${firstLines(named, namesRoom)}`);
  return { text: shown.join('\n'), uncut: fits && entries.every(({ intact }) => intact) };
}

export function diffSize(files: LabelledDiff[]): number {
  return sum(files.map(entryOf).map(sizeOf));
}

function entryOf(file: LabelledDiff): Entry {
  const { patch, omitted, added, removed, label, path } = file;
  // The heading says what git's header says, in fewer characters. A change of mode has only that header.
  const hunks = patch.slice(Math.max(0, patch.search(/^@@ /m))).trimEnd();
  const intact = omitted === null && (hunks.match(/^[+-]/gm)?.length ?? 0) >= added + removed;
  const gap = omitted ? ` [not shown: ${OMISSIONS[omitted]}]` : intact ? '' : CUT;
  return {
    heading: `# ${fileLine(file)} (+${added} -${removed}${label ? `; ${label}` : ''})${gap}`,
    hunks,
    generated: GENERATED.some((pattern) => pattern.test(path)),
    intact,
  };
}

function excerpt(entry: Entry, maxChars: number): string {
  const { heading, hunks, intact } = entry;
  if (sizeOf(entry) <= maxChars) return `${heading}\n${hunks}`.trimEnd();
  const room = maxChars - heading.length - CUT.length - 2;
  return `${heading}${intact ? CUT : ''}\n${clipMiddle(hunks, room, 0.5)}`;
}

function sizeOf({ heading, hunks }: Entry): number {
  return heading.length + hunks.length + 2;
}

function leastOf(entry: Entry): number {
  return Math.min(sizeOf(entry), entry.heading.length + SHORTEST_EXCERPT);
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, one) => total + one, 0);
}
