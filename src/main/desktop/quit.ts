import { app, dialog, powerMonitor } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../../shared/errors';
import type { Runtime } from '../runtime-api';
import { quitWarning } from './quit-warning';

/** Nothing is saved at exit, so a stop that hangs can be given up on. */
const STOP_TIMEOUT_MS = 20_000;
const QUIT = 0;
const CANCEL = 1;

/** The person is warned of active goals. A signal or a shutdown is not kept waiting. */
export function handleQuitting(starting: Promise<Runtime>): void {
  let phase: 'running' | 'asking' | 'stopping' | 'stopped' = 'running';
  const question = new AbortController();

  async function stopAndQuit(): Promise<void> {
    if (phase === 'stopping' || phase === 'stopped') return;
    phase = 'stopping';
    question.abort();
    const runtime = await starting;
    const { log } = runtime.services;
    const stopped = runtime
      .stop()
      .catch((error: unknown) => log.error(`Stopping failed: ${messageOf(error)}`));
    await Promise.race([stopped, delay(STOP_TIMEOUT_MS)]);
    log.info('Goalkeeper quit.');
    phase = 'stopped';
    app.quit();
  }

  async function askThenQuit(): Promise<void> {
    phase = 'asking';
    const { goals, settings } = (await starting).services;
    const active = goals.unfinished().filter((goal) => goal.status === 'active' || goal.personTurn).length;
    if (active === 0) return stopAndQuit();
    const { response } = await dialog.showMessageBox({
      ...quitWarning(active, settings.get().afterRestart),
      type: 'question',
      title: 'Goalkeeper',
      buttons: ['Quit', 'Keep running'],
      defaultId: CANCEL,
      cancelId: CANCEL,
      noLink: true,
      signal: question.signal,
    });
    if (response === QUIT) return stopAndQuit();
    if (phase === 'asking') phase = 'running';
  }

  // Either rejects only where the runtime never started, and then there is nothing to stop.
  const run = (quit: () => Promise<void>): void => void quit().catch(() => app.exit(1));
  app.on('before-quit', (event) => {
    if (phase !== 'stopped') event.preventDefault();
    if (phase === 'running') run(askThenQuit);
  });
  // Set after `ready`, these replace Electron's own handlers, which would lead to the question.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => run(stopAndQuit));
  powerMonitor.on('shutdown', () => run(stopAndQuit));
}
