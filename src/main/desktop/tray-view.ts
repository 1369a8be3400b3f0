import { awaitsMerge, canBeMerged, deliveryOf } from '../../shared/delivery';
import type { GoalSummary } from '../../shared/goal';
import { isRecent } from '../../shared/recent';
import {
  describePause,
  describeStatus,
  GROUPS,
  outcomeOf,
  type Group,
  type Outcome,
} from '../../shared/status';
import { isResumedWithAll } from '../goals/record/actions';
import type { Outgoing } from '../notify/outgoing';
import { headline } from '../notify/wording';

export type TrayState = 'needs-you' | 'offline' | 'running' | 'idle';

interface TrayGoal {
  id: string;
  label: string;
  outcome: Outcome | null;
  /** Of the actions that the goal offers, those that need nothing read or typed first. */
  commands: { label: string; name: 'pauseGoal' | 'resumeGoal' }[];
}

/** All that the tray shows. It holds no usage or note, so a goal's progress does not redraw an open menu. */
export interface TrayView {
  state: TrayState;
  summary: string;
  needsYou: number;
  goals: TrayGoal[];
  unlisted: number;
  justFinished: TrayGoal[];
  canPauseAll: boolean;
  canResumeAll: boolean;
}

const LISTED_GOALS = 20;
export const LISTED_FINISHED = 5;
const LABEL_CHARS = 60;
const ORDER = Object.keys(GROUPS);

const groupOf = (goal: GoalSummary): Group => describeStatus(goal).group;
const isActive = (goal: GoalSummary): boolean => goal.status === 'active' || goal.personTurn !== null;

/** What still waits for the person must not give its place to what is over. */
const urgencyOf = (goal: GoalSummary): number =>
  canBeMerged(goal) ? 2 : Number(awaitsMerge(goal) || deliveryOf(goal)?.kind === 'ready');

function stateOf(goals: GoalSummary[]): TrayState {
  if (goals.some((goal) => groupOf(goal) === 'needs-you')) return 'needs-you';
  if (goals.some((goal) => goal.activity?.kind === 'offline')) return 'offline';
  return goals.some(isActive) ? 'running' : 'idle';
}

function entryFor(goal: GoalSummary, line: Outgoing): TrayGoal {
  const commands = [
    { action: 'pause', label: describePause(goal), name: 'pauseGoal' },
    { action: 'resume', label: 'Resume', name: 'resumeGoal' },
  ] as const;
  const delivery = deliveryOf(goal);
  // The headline names the delivery itself once the work has landed.
  const waiting = goal.landed || goal.pullRequestProblem ? null : delivery;
  // An outcome's green icon beside "CI failing" would read as its result.
  const hasIcon = !goal.landed?.pullRequest || delivery?.tone === 'done';
  return {
    id: goal.id,
    label: headline(goal, line, LABEL_CHARS) + (waiting ? ` · ${waiting.label}` : ''),
    outcome: hasIcon ? goal.evidence && outcomeOf(goal.evidence) : null,
    commands: commands.filter(({ action }) => goal.actions.offered.includes(action)),
  };
}

export function describeTray(goals: GoalSummary[], line: Outgoing, now: number): TrayView {
  const unfinished = goals.filter((goal) => groupOf(goal) !== 'finished');
  const justFinished = goals
    .filter(
      (goal) => groupOf(goal) === 'finished' && (awaitsMerge(goal) || isRecent(goal, goal.settledAt, now)),
    )
    .sort((a, b) => urgencyOf(b) - urgencyOf(a) || (b.settledAt ?? 0) - (a.settledAt ?? 0))
    .slice(0, LISTED_FINISHED);
  const count = (group: string): number => unfinished.filter((goal) => groupOf(goal) === group).length;
  const counts = Object.entries(GROUPS).flatMap(([group, name]) =>
    count(group) ? [`${name}: ${count(group)}`] : [],
  );
  const green = goals.filter(canBeMerged).length;
  if (green > 0) counts.unshift(`Ready to merge: ${green}`);
  const rank = (goal: GoalSummary): number => ORDER.indexOf(groupOf(goal));
  const listed = unfinished
    .toSorted((a, b) => rank(a) - rank(b) || b.createdAt - a.createdAt)
    .slice(0, LISTED_GOALS);
  return {
    state: stateOf(unfinished),
    summary: counts.join(' · ') || 'No goals running',
    needsYou: count('needs-you'),
    goals: listed.map((goal) => entryFor(goal, line)),
    unlisted: unfinished.length - listed.length,
    justFinished: justFinished.map((goal) => entryFor(goal, line)),
    canPauseAll: unfinished.some(({ actions }) => actions.offered.includes('pause')),
    canResumeAll: unfinished.some(isResumedWithAll),
  };
}
