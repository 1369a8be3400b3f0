export interface DiffLine {
  kind: 'hunk' | 'added' | 'removed' | 'context' | 'note';
  text: string;
  before?: number;
  after?: number;
}

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
/** The file's name stands above the diff already. */
const HEADER = /^(diff --git|index|---|\+\+\+|new file mode|deleted file mode|similarity index) /;

/** Numbers the lines of a unified diff. What is not part of a hunk, such as "Binary files differ", is a note. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  let next: { before: number; after: number } | null = null;
  for (const line of diff.split(/\r?\n/)) {
    const hunk = HUNK.exec(line);
    const text = line.slice(1);
    if (line.startsWith('diff --git ')) next = null;
    if (hunk) {
      next = { before: Number(hunk[1]), after: Number(hunk[2]) };
      lines.push({ kind: 'hunk', text: line });
    } else if (next && line.startsWith('+')) lines.push({ kind: 'added', text, after: next.after++ });
    else if (next && line.startsWith('-')) lines.push({ kind: 'removed', text, before: next.before++ });
    else if (next && line.startsWith(' '))
      lines.push({ kind: 'context', text, before: next.before++, after: next.after++ });
    else if (line !== '' && !HEADER.test(line)) lines.push({ kind: 'note', text: line.replace(/^\\ /, '') });
  }
  return lines;
}
