import { formatCost, formatTokens } from './format';
import type { Limits } from './goal';
import type { Settings } from './settings';

/** What holds a goal for which nobody has named a budget. */

const COST = 25;
const TOKENS = 10_000_000;

export function defaultBudgetFor(priced: boolean): Pick<Limits, 'cost' | 'tokens'> {
  return priced ? { cost: COST, tokens: null } : { cost: null, tokens: TOKENS };
}

export function describeDefaultBudget(): string {
  return `${formatCost(COST)}, or ${formatTokens(TOKENS)} tokens on a model with no price`;
}

export const FELL_BACK = 'No budget was left, so the default holds.';

export function liftsDefaultBudget(given: Partial<Limits> | undefined, priced: boolean): boolean {
  return given?.cost === null || (!priced && given?.tokens === null);
}

export const hasBudget = ({ cost, tokens, timeMs }: Limits): boolean => (cost ?? tokens ?? timeMs) !== null;

/** `named` is what the start, the project file and the settings give together, and `given` is without the settings. */
export function getsDefaultBudget(
  named: Limits,
  given: Partial<Limits> | undefined,
  priced: boolean,
  settings: Pick<Settings, 'defaultBudget'>,
): boolean {
  const isLifted = !settings.defaultBudget || liftsDefaultBudget(given, priced);
  return !isLifted && !hasBudget(named);
}
