import { delimit } from '../../../shared/delimit';
import type { Evidence } from '../prover';
import { diffSize, fileLine, presentDiff, type LabelledDiff, type ShownDiff } from './diff';
import { firstLines, type Role } from './room';

/** A whole change of this size costs little more than the list of its files. */
const SMALL_CHARS = 4000;
/** The auditor reads every round, so it gets more only with a claim of completion. */
const ROUND_CHARS = 12_000;
const LIST_CHARS = 2000;

/** The change that a judge is shown. `uncut` is about the whole change, and false where there is none. */
export function presentChanges(role: Role, { diff, guard, claim }: Evidence, maxChars: number): ShownDiff {
  if (!diff) {
    const names = firstLines(guard.changedFiles.map(fileLine), Math.min(maxChars, 3000), guard.changedCount);
    const known = guard.state !== null || guard.changedCount > 0;
    const list = known ? ` ${section('Files changed since the goal began', 'changed-files', names)}` : '';
    return { text: `No diff is available.${list}`, uncut: false };
  }

  const { round, whole } = diff;
  const inRound = new Map(round.map((file) => [file.path, file]));
  const claimed = claim?.kind === 'complete';
  const labelled = whole.map((file): LabelledDiff => {
    const now = inRound.get(file.path);
    if (role === 'verifier' || now?.patch === file.patch) return file;
    return { ...file, label: now ? `+${now.added} -${now.removed} in this round` : 'earlier rounds' };
  });
  const room = role === 'verifier' || claimed ? maxChars : Math.min(maxChars, ROUND_CHARS);
  const allNew = round.length === whole.length && labelled.every(({ label }) => !label);
  if (role === 'verifier' || allNew || diffSize(labelled) <= (claimed ? room : Math.min(room, SMALL_CHARS))) {
    const { text, uncut } = presentDiff(labelled, room);
    return {
      text: section('The whole change since the goal began', 'diff', text),
      uncut: uncut && whole.length > 0,
    };
  }

  const list = firstLines(whole.map(fileLine), Math.min(LIST_CHARS, room / 5));
  const earlier = claimed ? labelled.filter(({ path }) => !inRound.has(path)) : [];
  const { text } = presentDiff([...round, ...earlier], room - list.length);
  const heading = `The change in this round${earlier.length > 0 ? ', then in other files before it' : ''}`;
  return {
    text: `${section('Files changed since the goal began', 'changed-files', list)}\n\n${section(heading, 'diff', text)}`,
    uncut: false,
  };
}

export function section(heading: string, tag: string, text: string): string {
  return text === '' ? `${heading}: none.` : `${heading}:\n${delimit(tag, text)}`;
}
