import { Check, Copy } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { send } from '../state/bridge';
import { useTask } from '../state/use-task';
import { IconButton } from './button';
import { Refused } from './notice';

/** True for a moment after the returned function is called. */
export function useFlash(): [boolean, () => void] {
  const [flashes, setFlashes] = useState(0);
  useEffect(() => {
    if (flashes === 0) return undefined;
    const timer = setTimeout(() => setFlashes(0), 2_500);
    return () => clearTimeout(timer);
  }, [flashes]);
  return [flashes > 0, () => setFlashes((count) => count + 1)];
}

/** Text to paste into a terminal. */
export function CommandLine({ text }: { text: string }): ReactNode {
  const [copied, flash] = useFlash();
  const task = useTask();
  return (
    <>
      <div className="command-line">
        <code>{text}</code>
        <IconButton
          icon={copied ? Check : Copy}
          label={copied ? 'Copied' : 'Copy command'}
          onClick={() => task.run(() => send('copyText', { text }).then(flash))}
        />
      </div>
      <Refused failure={task.failure} />
    </>
  );
}
