import type { ReactNode } from 'react';
import { send } from '../state/bridge';
import { useSettings } from '../state/runtime';
import { createStore, useStore } from '../state/store';
import { replaceWithUndo } from '../state/undo';
import { useQuery } from '../state/use-query';
import { useTask } from '../state/use-task';
import { Button } from '../ui/button';
import { useFlash } from '../ui/copy';
import { onEnter, TextField } from '../ui/fields';
import { Notice, Refused } from '../ui/notice';

/** Kept in memory only, since the address is a secret. */
const typed = createStore({ url: '' });
const setUrl = (url: string): void => typed.set({ url });

export function Webhook(): ReactNode {
  const { data: status, failure, refresh } = useQuery('getWebhook', {});
  const { webhookFormat } = useSettings();
  const url = useStore(typed, (state) => state.url);
  const [delivered, flash] = useFlash();
  const task = useTask();

  const save = (address: string | null): void =>
    task.run(async () => {
      await send('setWebhook', { url: address });
      setUrl('');
      refresh();
    });

  async function test(): Promise<void> {
    const { lastProblem } = await send('testWebhook', {}).finally(refresh);
    if (!lastProblem) flash();
  }

  /** On ntfy's public server, whoever knows a topic's name can read it. */
  async function presetNtfy(): Promise<void> {
    await send('updateSettings', { webhookFormat: 'ntfy' });
    const topic = `https://ntfy.sh/goalkeeper-${crypto.randomUUID().replaceAll('-', '').slice(0, 20)}`;
    if (url === '') setUrl(topic);
    else replaceWithUndo(typed, { url: topic }, 'Your address was replaced');
  }

  return (
    <div className="padded stack">
      {status?.host ? (
        <div className="row">
          <p className="grow">
            Notifications also go to <span className="strong">{status.host}</span>.{' '}
            <span className="muted" role="status">
              {delivered && 'The test was delivered.'}
            </span>
          </p>
          <Button busy={task.busy} onClick={() => task.run(test)}>
            Send a test
          </Button>
          <Button onClick={() => save(null)}>Turn off</Button>
        </div>
      ) : (
        <>
          <div className="row bottom">
            <div className="grow">
              <TextField
                label="Webhook address"
                placeholder="Off"
                value={url}
                onChange={setUrl}
                onKeyDown={onEnter(() => save(url))}
              />
            </div>
            <Button onClick={() => task.run(presetNtfy)}>Use ntfy</Button>
            <Button disabled={url.trim() === ''} busy={task.busy} onClick={() => save(url)}>
              Save
            </Button>
          </div>
          <p className="hint">
            {webhookFormat === 'ntfy' && 'Subscribe to this topic in the ntfy app first. '}
            The address is kept as a secret: once it is saved, only its host is shown.
          </p>
        </>
      )}
      <Refused failure={task.failure ?? failure} />
      {status?.lastProblem && !task.failure && (
        <Notice tone="attention">The last delivery failed. {status.lastProblem}</Notice>
      )}
    </div>
  );
}
