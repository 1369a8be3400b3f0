import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { asFeedback, isWritten, useComments } from '../changes/comments';
import { PendingComments } from '../changes/pending-comments';
import { send } from '../state/bridge';
import { useDraft } from '../state/drafts';
import { useTask } from '../state/use-task';
import { Button, IconButton } from '../ui/button';
import { onEnter } from '../ui/fields';
import { Refused } from '../ui/notice';
import { BudgetField, useNewBudget } from './budget-field';
import { Instructions } from './instructions';

function placeholderFor({ offered, main, heldBy }: Goal['actions']): string {
  if (offered.includes('reopen')) return 'Say what is missing. This reopens the goal.';
  if (heldBy) return 'Message the agent. It is kept for the next round.';
  return main === 'message'
    ? 'Tell the agent what it needs. This resumes the goal.'
    : 'Message the agent. It goes first, and uses no round.';
}

/** Where no message can be sent any more, it stays for as long as it holds one that was typed. */
export function Composer({ goal }: { goal: Goal }): ReactNode {
  const { id, revision, actions } = goal;
  const [{ text }, write] = useDraft(`message:${id}`, { text: '' });
  const task = useTask(`message:${id}`);
  const comments = useComments(id);
  const written = comments.all.filter(isWritten);
  const message = [text, asFeedback(written)].filter((part) => part.trim()).join('\n\n');
  const blank = message === '';
  const reopens = actions.offered.includes('reopen');
  const budget = useNewBudget(goal);

  function submit(): void {
    if (blank) return;
    task.run(async () => {
      if (reopens) {
        await send('reopenGoal', { id, revision, feedback: message, limits: budget?.read().limits });
        budget?.type(null);
      } else await send('sendMessage', { id, text: message });
      write({ text: '' });
      comments.remove(written);
    });
  }

  if (!reopens && !actions.offered.includes('message') && blank) return null;
  return (
    <footer className="page-footer">
      <Instructions goal={goal} />
      <PendingComments goalId={id} written={written} remove={comments.remove} />
      <Refused failure={task.failure} />
      {reopens && budget && !blank && (
        <div className="row">
          <p className="grow muted">Its budget is spent, so reopening raises it.</p>
          <BudgetField budget={budget} onSubmit={submit} />
        </div>
      )}
      <div className="composer">
        <textarea
          id="message"
          aria-label="Message to the agent"
          placeholder={
            written.length > 0 ? 'Add a message, or send the comments as they are.' : placeholderFor(actions)
          }
          dir="auto"
          readOnly={task.busy}
          value={text}
          onChange={(event) => write({ text: event.target.value })}
          onKeyDown={onEnter(submit)}
        />
        {reopens ? (
          <Button look="quiet" disabled={blank || task.busy} onClick={submit}>
            Reopen
          </Button>
        ) : (
          <IconButton icon={ArrowUp} label="Send" disabled={blank || task.busy} onClick={submit} />
        )}
      </div>
    </footer>
  );
}
