import type { Goal } from '../../shared/goal';
import { indent, lines, type Style } from './style';

/** Numbered as `instructions --remove` takes them. */
export function instructionLines({ instructions }: Goal, style: Style): string {
  return lines(
    ...instructions.map(({ text, pending }, index) => {
      const number = `${index + 1}. `;
      const kept = pending ? style.dim('  (kept for the next round)') : '';
      return style.dim(number) + indent(text, number.length).trimStart() + kept;
    }),
  );
}
