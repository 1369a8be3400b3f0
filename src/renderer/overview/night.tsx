import { useState, type ReactNode } from 'react';
import { formatClockTime } from '../../shared/format';
import type { GoalSummary } from '../../shared/goal';
import { describeStatus } from '../../shared/status';
import { DeferredQuestions } from '../detail/deferred-questions';
import { Button } from '../ui/button';
import { Section } from '../ui/page';
import { projectFolder, projectName } from '../ui/words';
import { recentlyHandled } from './digest';
import { DigestRow } from './digest-row';

const HANDLED_SHOWN = 3;

/** However old they are: only an answer or Dismiss takes a question away. */
export function KeptQuestions({ goals }: { goals: GoalSummary[] }): ReactNode {
  return (
    <ByGoal title="Kept for you" goals={goals.filter(({ deferred }) => deferred.length > 0)}>
      {(goal) => <DeferredQuestions goal={goal} />}
    </ByGoal>
  );
}

export function HandledAlone({ goals, now }: { goals: GoalSummary[]; now: number }): ReactNode {
  return (
    <ByGoal title="Handled alone" goals={recentlyHandled(goals, now)}>
      {({ handled }) => <Handled handled={handled} now={now} />}
    </ByGoal>
  );
}

function Handled({ handled, now }: Pick<GoalSummary, 'handled'> & { now: number }): ReactNode {
  const [shown, setShown] = useState(HANDLED_SHOWN);
  return (
    <ul className="stack tight handled">
      {handled.slice(0, shown).map(({ text, at }, index) => (
        <li key={index}>
          <bdi className="grow muted">{text}</bdi>
          <span className="when">{formatClockTime(at, now)}</span>
        </li>
      ))}
      {handled.length > shown && (
        <li>
          <Button onClick={() => setShown(Infinity)}>Show {handled.length - shown} earlier</Button>
        </li>
      )}
    </ul>
  );
}

function ByGoal(props: {
  title: string;
  goals: GoalSummary[];
  children: (goal: GoalSummary) => ReactNode;
}): ReactNode {
  if (props.goals.length === 0) return null;
  return (
    <Section title={props.title}>
      <ul className="card divided">
        {props.goals.map((goal) => (
          <li key={goal.id}>
            <DigestRow goal={goal}>
              <span className="digest-figure small muted truncate">
                {describeStatus(goal).label} · {projectName(projectFolder(goal))}
              </span>
            </DigestRow>
            <div className="digest-body">{props.children(goal)}</div>
          </li>
        ))}
      </ul>
    </Section>
  );
}
