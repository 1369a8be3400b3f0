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
