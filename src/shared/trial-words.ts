// Only types are imported from the schemas, so the window and the command line can load this.
import { counted } from './format';
import type { Goal } from './goal';
import type { Untested } from './proof';
import { listFailures } from './test-results';

/** What a goal's trials found, in words. */

const NAMED_PLACES = 5;

/** Such as `src/a.ts:12-14`. */
export const placeOfUntested = ({ path, line, lines }: Untested): string =>
  `${path}:${line}${lines > 1 ? `-${line + lines - 1}` : ''}`;

export function describeTurned({
  tests,
  evidence,
  review,
}: Pick<Goal, 'tests' | 'evidence' | 'review'>): string | null {
  const { turned } = tests;
  if (!evidence?.tested || turned.length === 0) return null;
  // Such a name is a file's, a package's or a command's.
  if (review?.trials?.turned.every(({ broken }) => broken))
    return `With the new tests and without the change, ${listFailures(turned)} ${turned.length === 1 ? 'fails' : 'fail'} as a whole.`;
  return `${turned.length === 1 ? 'This test fails' : 'These tests fail'} without the change: ${listFailures(turned)}.`;
}

/** Empty where each hunk was reached, or none was to be. */
export function describeUnprobed({ review }: Pick<Goal, 'review'>): string {
  const unprobed = review?.trials?.unprobed ?? 0;
  if (unprobed === 0) return '';
  return `${counted(unprobed, 'hunk')} of the code ${unprobed === 1 ? 'was' : 'were'} not probed.`;
}

/** Null where no part was probed. */
export function describeUntested({ untested, review }: Pick<Goal, 'untested' | 'review'>): string | null {
  const unprobed = review?.trials?.unprobed ?? null;
  if (unprobed === null) return null;
  const rest = describeUnprobed({ review });
  if (untested.length === 0) return rest || 'A check fails without each hunk that was probed.';
  const places = untested.slice(0, NAMED_PLACES).map(placeOfUntested).join(', ');
  const more = untested.length > NAMED_PLACES ? `, and ${untested.length - NAMED_PLACES} more` : '';
  return `Untested: no check fails without ${places}${more}. ${rest}`.trim();
}

export const describeTrials = (goal: Goal): string[] =>
  [describeTurned(goal), describeUntested(goal)].filter((line) => line !== null);
