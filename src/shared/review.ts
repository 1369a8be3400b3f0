// Only types are imported, so the window and the command line can load this without the schemas.
import type { CheckResult, Finding, Inspection, Review } from './proof';

export const failedChecks = ({ checks }: Pick<Review, 'checks'>): CheckResult[] =>
  checks.filter(({ outcome }) => outcome !== 'passed');

/** What the person can still accept. */
export const openFindings = ({ findings }: Pick<Inspection, 'findings'>): Finding[] =>
  findings.filter(({ accepted }) => !accepted);

/** Whether the goal cannot complete while this finding stands. */
export const isVetoing = ({ vetoes, accepted }: Finding): boolean => vetoes && !accepted;

export const vetoingFindings = ({ guard }: Pick<Review, 'guard'>): Finding[] =>
  guard.findings.filter(isVetoing);

/** The list is cut, so its length can be far less. */
export const countFindings = (findings: Finding[]): number =>
  findings.reduce((count, { unlisted = 0 }) => count + 1 + unlisted, 0);
