import type { Overview } from '../../shared/commands/goals';
import type { Stores } from './services';

/** With `finished`, only that many of the complete goals: those that changed last. */
export function overviewOf({ goals, folder }: Stores, finished?: number): Overview {
  return { goals: goals.summaries(finished), costToday: goals.costToday(), problems: folder.problems };
}
