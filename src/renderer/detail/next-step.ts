import type { Goal, Limits, Reason } from '../../shared/goal';

export type Control =
  | 'pause'
  | 'resume'
  | 'approve'
  | 'takeOver'
  | 'reconnect'
  | 'message'
  | 'edit'
  | 'report'
  | 'terminal'
  | 'folder'
  | 'earlier'
  | 'later'
  | 'clear';

const BY_REASON: Partial<Record<Reason, Control>> = {
  'other-supervisor': 'takeOver',
  'needs-input': 'message',
  'session-gone': 'clear',
};

/** The one button beside the status. Null where a form stands in its place: a request, or a budget to raise. */
export function primaryControl({
  status,
  reason,
  activity,
}: Pick<Goal, 'status' | 'reason' | 'activity'>): Control | null {
  if (status === 'complete') return 'report';
  if (status === 'budgetLimited') return null;
  if (reason) return BY_REASON[reason] ?? 'resume';
  if (activity?.need === 'request') return null;
  if (activity?.need === 'approval') return 'approve';
  return activity?.kind === 'offline' ? 'reconnect' : 'pause';
}

export const SPENT_LIMITS: Partial<Record<Reason, Exclude<keyof Limits, 'maxRounds'>>> = {
  tokens: 'tokens',
  cost: 'cost',
  time: 'timeMs',
};

/** Twice the budget, doubled again until it clears what a last step may have spent beyond it. */
export function suggestBudget(budget: number, used: number): number {
  let raised = budget * 2;
  while (raised <= used) raised *= 2;
  return raised;
}
