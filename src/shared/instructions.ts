import { delimit } from './delimit';
import { clipMiddle } from './format';
import { LIMITS } from './limits';

/** A message or an answer of the person's, which holds in every later round. */
export interface Instruction {
  text: string;
  at: number;
}

const PREFACE =
  'The person has already said the following, oldest first. It still holds: it outranks the objective, and a later message outranks an earlier one. A one-off request that was carried out is not to be done again.';
const SHORTEST_EXCERPT = 200;

/** For the worker and the judges: the newest instructions that fit in `maxChars`. Null where there are none. */
export function presentInstructions(
  instructions: Instruction[],
  maxChars: number = LIMITS.instructionChars,
): string | null {
  const newestFirst = instructions
    .filter(({ text }) => text.trim() !== '')
    .sort((a, b) => a.at - b.at)
    .reverse();
  if (newestFirst.length === 0) return null;

  const kept: string[] = [];
  let room = maxChars;
  for (const { text } of newestFirst) {
    const item = `- ${text.trim().replaceAll('\n', '\n  ')}`;
    if (kept.length > 0 && item.length > room && room < SHORTEST_EXCERPT) break;
    const shown = clipMiddle(item, room, 0.5);
    kept.unshift(shown);
    room -= shown.length + 1;
  }
  const older = newestFirst.length - kept.length;
  return `${PREFACE}${older > 0 ? ` Older messages left out: ${older}.` : ''}\n${delimit('instructions', kept.join('\n'))}`;
}
