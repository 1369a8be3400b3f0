import type { ReactNode } from 'react';
import { formatClockTime } from '../../shared/format';
import type { Goal } from '../../shared/goal';
import { vetoingFindings } from '../../shared/review';
import { describeStatus } from '../../shared/status';
import { useNow } from '../state/use-now';
import type { Task } from '../state/use-task';
import { Button } from '../ui/button';
import { Refused } from '../ui/notice';
import { StatusIcon } from '../ui/status-icon';
import type { Controls } from './controls';
import { Findings } from './findings';
import { primaryControl } from './next-step';
import { RaiseBudget } from './raise-budget';
import { Request } from './request';

/** What is happening, what comes next, and the one thing to do about it. */
export function StatusCard({
  goal,
  controls,
  task,
}: {
  goal: Goal;
  controls: Controls;
  task: Task;
}): ReactNode {
  const { label, tone, sentence, group } = describeStatus(goal);
  const now = useNow();
  const name = primaryControl(goal);
  const primary = name && controls[name];
  const { until, requests = [] } = goal.activity ?? {};
  const vetoes = goal.review ? vetoingFindings(goal.review) : [];
  return (
    <section className="status-card" data-tone={tone} aria-label="Now" tabIndex={-1}>
      <div className="status-head">
        <StatusIcon goal={goal} />
        <div className="grow stack tight">
          <div role="status" aria-label="Goal status">
            <p>
              <span className="status-label toned" data-tone={tone}>
                {label}
              </span>{' '}
              <span className="muted">
                {until !== undefined && `until ${formatClockTime(until, now)}`}
                {goal.settledAt !== null && `· ${formatClockTime(goal.settledAt, now)}`}
              </span>
            </p>
            <p>{sentence}</p>
          </div>
          {goal.note && goal.note !== sentence && (
            <p className="note" dir="auto">
              {goal.note === goal.review?.note &&
                goal.status !== 'complete' &&
                `After round ${goal.review.round}: `}
              {goal.note}
            </p>
          )}
        </div>
        {primary && (
          <Button
            look={group === 'needs-you' || name === 'resume' ? 'primary' : 'plain'}
            icon={primary.icon}
            busy={task.busy}
            onClick={primary.run}
          >
            {primary.label}
          </Button>
        )}
      </div>
      <Refused failure={task.failure} retry={<Button onClick={task.dismiss}>Dismiss</Button>} />
      {requests.map((request) => (
        <Request key={request.id} goal={goal} request={request} />
      ))}
      {goal.status === 'budgetLimited' && <RaiseBudget key={goal.reason} goal={goal} />}
      {goal.status !== 'complete' && vetoes.length > 0 && <Findings goal={goal} findings={vetoes} />}
    </section>
  );
}
