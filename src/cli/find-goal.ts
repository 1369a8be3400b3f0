import type { Execute } from '../shared/commands';
import { Refusal } from '../shared/errors';
import { clip } from '../shared/format';
import { goalIdSchema, type Goal } from '../shared/goal';

/** By its id, or by a unique prefix of it. */
export async function findGoal(execute: Execute, typed: string): Promise<Goal> {
  const start = typed.trim().toLowerCase();
  if (goalIdSchema.safeParse(start).success) {
    try {
      return await execute('getGoal', { id: start });
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'not-found')) throw error;
    }
  }
  const { goals } = await execute('getOverview', {});
  return execute('getGoal', { id: onlyMatch(goals, start, 'goal', 'goalkeeper list').id });
}

export function onlyMatch<Item extends { id: string }>(
  items: Item[],
  start: string,
  noun: string,
  lister: string,
): Item {
  const matches = start === '' ? [] : items.filter(({ id }) => id.startsWith(start));
  const [match] = matches;
  if (!match)
    throw new Refusal('not-found', `There is no ${noun} "${clip(start, 40)}". "${lister}" shows them.`);
  if (matches.length === 1) return match;
  const ids = matches.slice(0, 5).map(({ id }) => id);
  throw new Refusal(
    'invalid',
    `"${start}" fits ${matches.length} ${noun}s, such as ${ids.join(', ')}. Type more of the id.`,
  );
}
