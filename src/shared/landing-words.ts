import type { Landed, LandingStep } from './landing';

/** Apart from the schemas, so that the window starts without zod. */

export const LANDING_STEPS: Record<LandingStep, string> = {
  commit: 'Committing',
  merge: 'Trying the merge',
  check: 'Running the checks on the merged result',
  move: 'Merging',
  push: 'Pushing, and opening the pull request',
  clean: 'Cleaning up',
};

/** Why a file is left out, as a clause. */
export const MAY_HOLD_SECRETS = 'it may hold secrets (--with names one that is meant to be shared)';
export const BY_CHOICE = 'you said so';

export function describeLanded({ commit, branch, pullRequest, pushed }: Omit<Landed, 'at'>): string {
  const short = commit.slice(0, 7);
  if (pushed && !pullRequest)
    return `Pushed ${short} to ${branch} on ${pushed.remote}. "gh" does not know that remote as GitHub, so open the request for ${pushed.base} there.`;
  return pullRequest
    ? `Pushed ${short} to ${branch}, and opened ${pullRequest}`
    : `Landed on ${branch} as ${short}.`;
}

export const noDraft = (why: string): string => `No text was drafted, so the goal's title stands in. ${why}`;

export const NOTHING_COMMITTED = 'The branch had all of the work already, so nothing was committed.';
