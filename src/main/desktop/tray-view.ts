import type { GoalSummary } from '../../shared/goal';
import { describeStatus, GROUPS, type Group } from '../../shared/status';
import type { Outgoing } from '../notify/outgoing';
import { headline } from '../notify/wording';

export type TrayState = 'needs-you' | 'offline' | 'running' | 'idle';

/** All that the tray shows. It holds no usage or note, so a goal's progress does not redraw an open menu. */
export interface TrayView {
  state: TrayState;
  summary: string;
  needsYou: number;
  goals: { id: string; label: string; active: boolean }[];
  unlisted: number;
  canPauseAll: boolean;
  canResumeAll: boolean;
}

const LISTED_GOALS = 20;
const LABEL_CHARS = 60;
const ORDER = Object.keys(GROUPS);

const groupOf = (goal: GoalSummary): Group => describeStatus(goal).group;
const isActive = (goal: GoalSummary): boolean => goal.status === 'active';

function stateOf(goals: GoalSummary[]): TrayState {
  if (goals.some((goal) => groupOf(goal) === 'needs-you')) return 'needs-you';
  if (goals.some((goal) => goal.activity?.kind === 'offline')) return 'offline';
  return goals.some(isActive) ? 'running' : 'idle';
}

export function describeTray(unfinished: GoalSummary[], line: Outgoing): TrayView {
  const count = (group: string): number => unfinished.filter((goal) => groupOf(goal) === group).length;
  const counts = Object.entries(GROUPS).flatMap(([group, name]) =>
    count(group) ? [`${name}: ${count(group)}`] : [],
  );
  const rank = (goal: GoalSummary): number => ORDER.indexOf(groupOf(goal));
  const listed = unfinished
    .toSorted((a, b) => rank(a) - rank(b) || b.createdAt - a.createdAt)
    .slice(0, LISTED_GOALS);
  return {
    state: stateOf(unfinished),
    summary: counts.join(' · ') || 'No goals running',
    needsYou: count('needs-you'),
    goals: listed.map((goal) => ({
      id: goal.id,
      label: headline(goal, line, LABEL_CHARS),
      active: isActive(goal),
    })),
    unlisted: unfinished.length - listed.length,
    canPauseAll: unfinished.some(isActive),
    canResumeAll: unfinished.some(({ reason }) => reason === 'user' || reason === 'restart'),
  };
}
