import { app, nativeTheme } from 'electron';
import ElectronStore from 'electron-store';
import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '../../shared/errors';
import type { Services } from '../control/services';
import { startHost } from '../host';
import type { Endpoint } from '../opencode/api';
import { parseAddress } from '../opencode/hosting/address';
import type { Runtime } from '../runtime-api';
import { createFileLog } from '../system/file-log';
import type { Log } from '../system/log';
import { installContextMenu } from './context-menu';
import { createDispatch } from './dispatch';
import { showFailure } from './failure';
import { onLaterLaunch } from './instance';
import { keychain } from './keychain';
import type { Launch } from './launch';
import { withLoginPath } from './login-path';
import type { MainWindow } from './main-window';
import { installMenu } from './menu';
import { createDesktopNotifier } from './notifications';
import { watchPower } from './power';
import { handleQuitting } from './quit';
import { setStartAtLogin } from './start-at-login';
import { startTray } from './tray';
import { windowHandlers } from './window-handlers';

/** Starts the runtime and puts the desktop around it. */
export async function startDesktop(launch: Launch, window: MainWindow): Promise<void> {
  const log = createFileLog(launch.dataDir);
  log.info(`Goalkeeper ${app.getVersion()} starts on Electron ${process.versions.electron}.`);
  // Electron's default is a dialog that blocks every goal until somebody clicks it.
  process.on('uncaughtException', (error) => log.error(`Uncaught: ${error.stack ?? error.message}`));
  process.on('unhandledRejection', (error) =>
    log.error(`Unhandled: ${error instanceof Error ? error.stack : String(error)}`),
  );
  window.crashed.on((reason) => log.warn(`The window's process ended (${reason}).`));

  const starting = startRuntime(launch, window, log);
  handleQuitting(starting);
  const { services } = await starting;

  followSettings(services);
  services.events.on((event) => window.send(event));
  window.serve(createDispatch(services, windowHandlers(services, window, log.path)));
  // Lets the commands that have been waiting go first.
  await delay(10);
  installMenu(window, { log: log.path, data: launch.dataDir });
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

async function startRuntime({ dataDir, server }: Launch, window: MainWindow, log: Log): Promise<Runtime> {
  const env = await withLoginPath(process.env);
  return startHost({
    dataDir,
    openStore: (options) => new ElectronStore(options),
    log,
    env,
    keychain,
    notifier: createDesktopNotifier(window, log),
    server: server ? namedServer(server, env) : null,
    onOpenWindow: (to) => window.open(to),
  });
}

function namedServer(address: string, env: NodeJS.ProcessEnv): Endpoint {
  const { url, username, password } = parseAddress(address);
  return {
    url,
    username: env.OPENCODE_SERVER_USERNAME || username,
    password: env.OPENCODE_SERVER_PASSWORD || password,
  };
}

function followSettings({ settings, folder }: Services): void {
  let { startAtLogin } = settings.get();
  nativeTheme.themeSource = settings.get().theme;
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
