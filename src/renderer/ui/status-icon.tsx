import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleGauge,
  CirclePause,
  CircleX,
  Clock,
  Unplug,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Activity, GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';

const ACTIVITY_ICONS: Record<Activity['kind'], LucideIcon> = {
  queued: CircleDashed,
  working: CircleDot,
  checking: CircleDot,
  auditing: CircleDot,
  waiting: Clock,
  'needs-you': CircleAlert,
  offline: Unplug,
};

/** Each state has a shape of its own, so that colour only repeats it. */
export function StatusIcon({ goal }: { goal: GoalSummary }): ReactNode {
  const Icon = {
    active: ACTIVITY_ICONS[goal.activity?.kind ?? 'queued'],
    paused: CirclePause,
    blocked: goal.reason === 'needs-input' ? CircleAlert : CircleX,
    budgetLimited: CircleGauge,
    complete: CircleCheck,
  }[goal.status];
  return <Icon className="toned" data-tone={describeStatus(goal).tone} aria-hidden />;
}
