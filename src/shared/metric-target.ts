import { Refusal } from './errors';
import type { Target } from './metric';
import { parseNumber } from './quantities';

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

/** As `parseTarget` reads it. */
export function formatTarget(target: Target): string {
  return target.kind === 'value' ? String(target.value) : `${target.percent}%`;
}
