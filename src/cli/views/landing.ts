import type { GoalSummary } from '../../shared/goal';
import { describeLanded, LANDING_STEPS } from '../../shared/landing-words';
import { lines, type Style } from './style';

/** Where the work went, or how far a landing got. Notes that were `said` already are left out. */
export function landedLines({ landed, landing }: GoalSummary, style: Style, said: string[] = []): string {
  if (landed)
    return lines(
      style.tone('done', describeLanded(landed)),
      ...landed.notes.filter((note) => !said.includes(note)),
    );
  if (!landing) return '';
  return landing.failure
    ? `Landing failed. ${landing.failure.why}`
    : `Landing has not ended. Its last step: ${LANDING_STEPS[landing.step].toLowerCase()}.`;
}
