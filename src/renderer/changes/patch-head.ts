const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@(.*)$/gm;

/**
 * The start of one file's patch, as a patch: about `rows` rows, in either layout. A long run of removed lines
 * keeps the first of the added lines that follow it, since a split shows the two side by side.
 */
export function headOf(patch: string, rows: number): string {
  let head = '';
  let [from, rowsLeft] = [0, rows];
  for (const { 0: header, 1: oldStart, 2: newStart, 3: heading, index } of patch.matchAll(HUNK)) {
    const start = index + header.length + 1;
    const end = patch.indexOf('\n@@ ', start) + 1 || patch.length;
    const lines = firstLines(patch.slice(start, end), rowsLeft);
    const count = (sign: string): number =>
      lines.filter((line) => line[0] === sign || line[0] === ' ').length;
    head += `${patch.slice(from, index)}@@ -${oldStart},${count('-')} +${newStart},${count('+')} @@${heading}\n${lines.join('\n')}\n`;
    [from, rowsLeft] = [end, rowsLeft - lines.length];
    if (rowsLeft <= 0) break;
  }
  return head;
}

function firstLines(hunk: string, rows: number): string[] {
  const lines = hunk.split('\n', rows).filter(Boolean);
  if (lines.length < rows || !lines.at(-1)?.startsWith('-')) return lines;
  const rest = hunk.slice(lines.join('\n').length);
  const following = rest.slice(rest.search(/\n[^-\\]|$/) + 1).split('\n', rows);
  const added = following.findIndex((line) => !line.startsWith('+'));
  return [...lines, ...(added < 0 ? following : following.slice(0, added))];
}
