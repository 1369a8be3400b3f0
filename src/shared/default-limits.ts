import type { Limits } from './goal';
import { PROJECT_FILE } from './project-file';
import type { Settings } from './settings';

/** The limits of a goal that was given none: the settings, and below them the project file. */

export function defaultLimits(settings: Settings): Limits {
  const { maxRounds, tokenBudget, costBudget, timeBudget } = settings;
  return { maxRounds, tokens: tokenBudget, cost: costBudget, timeMs: timeBudget };
}

const LIMIT_WORDS: Record<keyof Limits, string> = {
  maxRounds: 'round limit',
  tokens: 'token budget',
  cost: 'cost budget',
  timeMs: 'time budget',
};

/** A project file's limits that count: those that were not given, and are no higher than the person's settings. */
export function limitsWithin(
  asked: Partial<Limits>,
  defaults: Limits,
  given: Partial<Limits> = {},
): { allowed: Partial<Limits>; warnings: string[] } {
  const open = (Object.keys(asked) as (keyof Limits)[]).filter((name) => given[name] === undefined);
  const raises = (name: keyof Limits): boolean => (asked[name] ?? Infinity) > (defaults[name] ?? Infinity);
  return {
    allowed: Object.fromEntries(open.filter((name) => !raises(name)).map((name) => [name, asked[name]])),
    warnings: open
      .filter(raises)
      .map(
        (name) =>
          `${PROJECT_FILE} asks for a higher ${LIMIT_WORDS[name]} than your settings, so your setting applies.`,
      ),
  };
}
