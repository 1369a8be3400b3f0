import type { Undo } from './checkpoint';

/** What the person did, to follow "You" or "The user". */
export function describeUndo(undo: Undo): string {
  if (undo.kind === 'undo') return 'undid the last revert or restore';
  if (undo.kind === 'revert') return `reverted round ${undo.round}`;
  return `restored the files to ${undo.round === 0 ? 'the start' : `round ${undo.round}`}`;
}

export const WHY_KEPT =
  'A file stays as it is if it may hold your own edit, is over 20 MB, lies behind a link, is ignored or has an ignored file in its way.';

/** Such as "a, b and 3 more". */
export function listPaths(paths: string[], most = 10): string {
  const more = paths.length > most ? ` and ${paths.length - most} more` : '';
  return paths.slice(0, most).join(', ') + more;
}
