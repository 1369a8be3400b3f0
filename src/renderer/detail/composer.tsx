import { ArrowUp } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Goal } from '../../shared/goal';
import { send } from '../state/bridge';
import { recall, remember } from '../state/memory';
import { useTask } from '../state/use-task';
import { IconButton } from '../ui/button';
import { onEnter } from '../ui/fields';
import { Refused } from '../ui/notice';

export function Composer({ goal: { id, reason } }: { goal: Goal }): ReactNode {
  const key = `message:${id}`;
  const [text, setText] = useState(() => recall(key, { text: '' }).text);
  const task = useTask();
  const blank = text.trim() === '';

  function write(value: string): void {
    setText(value);
    remember(key, value === '' ? null : { text: value });
  }
  function submit(): void {
    if (!blank) task.run(() => send('sendMessage', { id, text }).then(() => write('')));
  }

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
          onChange={(event) => write(event.target.value)}
          onKeyDown={onEnter(submit)}
        />
        <IconButton icon={ArrowUp} label="Send" disabled={blank || task.busy} onClick={submit} />
      </div>
    </footer>
  );
}
