import type { Goal } from '../../shared/goal';

/** Reading the workspace runs git, so it is done after a step or a review, and with a rest in between. */
export function workspaceReads(goal: Goal): { version: string; restMs: number } {
  return { version: `${goal.usage.tokens} ${goal.review?.at} ${goal.revision}`, restMs: 3_000 };
}
