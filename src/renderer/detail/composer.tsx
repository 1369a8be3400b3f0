import { ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { useDraft } from '../state/drafts';
import { useTask } from '../state/use-task';
import { IconButton } from '../ui/button';
import { onEnter } from '../ui/fields';
import { Refused } from '../ui/notice';

/** Where no message can be sent any more, it stays for as long as it holds one that was typed. */
export function Composer({ goal: { id, reason }, offered }: { goal: Goal; offered: boolean }): ReactNode {
  const [{ text }, write] = useDraft(`message:${id}`, { text: '' });
  const task = useTask(`message:${id}`);
  const blank = text.trim() === '';

  function submit(): void {
    if (!blank) task.run(() => send('sendMessage', { id, text }).then(() => write({ text: '' })));
  }

  if (!offered && blank) return null;
  return (
    <footer className="page-footer">
      <Refused failure={task.failure} />
      <div className="composer">
        <textarea
          id="message"
          aria-label="Message to the agent"
          placeholder={
            reason === 'needs-input'
              ? 'Tell the agent what it needs. This resumes the goal.'
              : 'Message the agent. It goes first, and uses no round.'
          }
          dir="auto"
          readOnly={task.busy}
          value={text}
          onChange={(event) => write({ text: event.target.value })}
          onKeyDown={onEnter(submit)}
        />
        <IconButton icon={ArrowUp} label="Send" disabled={blank || task.busy} onClick={submit} />
      </div>
    </footer>
  );
}
