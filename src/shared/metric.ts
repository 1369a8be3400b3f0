import { z } from 'zod';
import { Refusal } from './errors';
import { parseNumber } from './quantities';

/** A value to reach, or a gain over the baseline in per cent. */
export const targetSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('value'), value: z.number() }),
  z.object({ kind: z.literal('percent'), percent: z.number().positive() }),
]);
export type Target = z.infer<typeof targetSchema>;

const EXAMPLES = '120 for a value with no unit, or 20% for a gain over the baseline';

export function parseTarget(typed: string): Target {
  const text = typed.normalize('NFKC').trim();
  if (!text.endsWith('%')) return { kind: 'value', value: parseNumber(text, EXAMPLES) };
  const percent = parseNumber(text.slice(0, -1), EXAMPLES);
  if (percent <= 0)
    throw new Refusal(
      'invalid',
      'A gain must be above zero, whether lower or higher is better. Write it like 20%.',
    );
  return { kind: 'percent', percent };
}
