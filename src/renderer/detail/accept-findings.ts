import { useEffect } from 'react';
import type { Goal } from '../../shared/goal';
import type { Finding } from '../../shared/proof';
import { send } from '../state/bridge';
import { useQuery } from '../state/use-query';

/** For each finding whose diff is open, the id of the change that this diff shows. */
const shownChanges = new Map<string, string>();

/** A finding is of the last review, but its diff is of the file as it is now, which the agent may have changed again. */
export function useShownChange(goal: Goal, { id, kind, path }: Finding): void {
  const present = useQuery('getChanges', goal.status === 'complete' ? null : { id: goal.id }).data;
  const shown = present?.findings.find((other) => other.kind === kind && other.path === path)?.id;
  useEffect(() => {
    if (shown) shownChanges.set(id, shown);
    return () => void shownChanges.delete(id);
  }, [id, shown]);
}

/** Accepts these findings as they are on screen, and no later change to their files. */
export function acceptFindings({ id, revision }: Goal, findings: Finding[]): Promise<Goal> {
  const ids = findings.flatMap((finding) => [finding.id, shownChanges.get(finding.id) ?? finding.id]);
  return send('acceptChanges', { id, revision, findings: [...new Set(ids)] });
}
