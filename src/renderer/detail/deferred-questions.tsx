import type { ReactNode } from 'react';
import type { Deferred, GoalSummary } from '../../shared/goal';
import { send } from '../state/bridge';
import { useDraft } from '../state/drafts';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { onEnter } from '../ui/fields';
import { Refused } from '../ui/notice';

/** The requests that nobody answered in time, each with a field for its answer. */
export function DeferredQuestions({ goal }: { goal: GoalSummary }): ReactNode {
  if (goal.deferred.length === 0) return null;
  return (
    <ul className="stack" aria-label="Questions kept for you">
      {goal.deferred.map((deferred) => (
        <Question key={deferred.id} goal={goal} deferred={deferred} />
      ))}
    </ul>
  );
}

function Question({ goal, deferred }: { goal: GoalSummary; deferred: Deferred }): ReactNode {
  const { id, revision, actions } = goal;
  const key = `deferred:${id}:${deferred.id}`;
  const [{ text }, write] = useDraft(key, { text: '' });
  const task = useTask(key);
  const blank = text.trim() === '';
  const respond = (answer: string | null): void =>
    task.run(async () => {
      await send('answerDeferred', { id, revision, deferredId: deferred.id, text: answer });
      write({ text: '' });
    });
  return (
    <li className="stack tight">
      <p className="as-typed">
        <span className="muted">
          {deferred.kind === 'permission' ? 'Declined for now:' : 'The agent asked:'}
        </span>{' '}
        <bdi>{deferred.text}</bdi>
      </p>
      <div className="row">
        <input
          data-deferred
          className="grow"
          aria-label={`Your answer to: ${deferred.text}`}
          placeholder={actions.offered.includes('reopen') ? 'Your answer reopens the goal' : 'Your answer'}
          dir="auto"
          value={text}
          onChange={(event) => write({ text: event.target.value })}
          onKeyDown={onEnter(() => blank || respond(text))}
        />
        <Button disabled={blank} busy={task.busy} onClick={() => respond(text)}>
          Answer
        </Button>
        <Button look="quiet" busy={task.busy} onClick={() => respond(null)}>
          Dismiss
        </Button>
      </div>
      <Refused failure={task.failure} />
    </li>
  );
}
