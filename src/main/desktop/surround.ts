import { app, nativeTheme } from 'electron';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../shared/errors';
import type { Services } from '../control/services';
import { logPathIn } from '../system/log';
import { installContextMenu } from './context-menu';
import { createDispatch } from './dispatch';
import { showFailure } from './failure';
import { onLaterLaunch } from './instance';
import type { Launch } from './launch';
import type { Dispatch, MainWindow } from './main-window';
import { watchPower } from './power';
import { setStartAtLogin } from './start-at-login';
import { startTray } from './tray';
import { windowHandlers } from './window-handlers';

/** Puts the desktop around a runtime that has started. */
export async function surround(
  services: Services,
  launch: Launch,
  window: MainWindow,
  serve: (dispatch: Dispatch) => void,
): Promise<void> {
  followSettings(services);
  services.events.on((event) => window.send(event));
  serve(createDispatch(services, windowHandlers(services, window, logPathIn(launch.dataDir))));
  // Lets the commands that have been waiting go first.
  await delay(10);
  installContextMenu();
  startTray(services, window);
  watchPower(services);

  const follow = (request: Launch): void =>
    void showLaunch(request, launch, services, window).catch((error: unknown) =>
      showFailure('Goalkeeper could not do that', error),
    );
  if (launch.goalId || launch.sample) follow(launch);
  onLaterLaunch(follow);
  app.on('activate', () => window.open());
}

function followSettings({ settings, folder }: Services): void {
  let { startAtLogin } = settings.get();
  // Also at start: the setting may have been changed without the app, or the app moved.
  setStartAtLogin(startAtLogin, folder);
  settings.changed.on((now) => {
    nativeTheme.themeSource = now.theme;
    if (now.startAtLogin !== startAtLogin) setStartAtLogin(now.startAtLogin, folder);
    startAtLogin = now.startAtLogin;
  });
}

async function showLaunch(
  request: Launch,
  first: Launch,
  { execute }: Services,
  window: MainWindow,
): Promise<void> {
  if (!request.hidden) window.open();
  if (request.server && request.server !== first.server)
    throw new Refusal(
      'conflict',
      'It is already running, so --server had no effect. Add the server in Settings, or quit first.',
    );
  const goal = request.sample
    ? await execute('startSampleGoal', {})
    : request.goalId && (await execute('getGoal', { id: request.goalId }));
  if (goal && !request.hidden) window.open({ view: 'goal', goalId: goal.id });
}
