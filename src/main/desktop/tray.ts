import { app, Menu, nativeImage, Tray, type MenuItemConstructorOptions } from 'electron';
import { isDeepStrictEqual } from 'node:util';
import type { Services } from '../control/services';
import { outgoingFor } from '../notify/outgoing';
import { showFailure } from './failure';
import type { MainWindow } from './main-window';
import { resourcePath } from './paths';
import { describeTray, LISTED_FINISHED, type TrayState, type TrayView } from './tray-view';

type Needs = Pick<Services, 'clock' | 'env' | 'events' | 'execute' | 'goals'>;

/** macOS tints an image whose name ends in `Template` to suit its menu bar. */
const iconPath = (state: TrayState): string =>
  resourcePath('tray', `${state}${process.platform === 'darwin' ? 'Template' : ''}.png`);

/** In a menu's label, `&` marks the shortcut letter. */
const asLabel = (text: string): string => text.replaceAll('&', '&&');

function menuFor(
  view: TrayView,
  { execute, goals }: Needs,
  window: MainWindow,
): MenuItemConstructorOptions[] {
  const attempt = (label: string, command: () => Promise<unknown>): MenuItemConstructorOptions => ({
    label,
    click: () =>
      void Promise.resolve()
        .then(command)
        .catch((error: unknown) => showFailure(`${label} did not work`, error)),
  });
  const show = (goalId: string) => (): void => window.open({ view: 'goal', goalId });
  return [
    { label: view.summary, enabled: false },
    ...view.goals.map(({ id, label, commands }) => ({
      label: asLabel(label),
      submenu: [
        { label: 'Show', click: show(id) },
        ...commands.map((command) =>
          attempt(command.label, () => execute(command.name, { id, revision: goals.get(id).revision })),
        ),
      ],
    })),
    ...(view.unlisted > 0 ? [{ label: `${view.unlisted} more…`, click: () => window.open() }] : []),
    ...(view.justFinished.length > 0 ? [{ type: 'separator' } as const] : []),
    ...view.justFinished.map(({ id, label, outcome }) => ({
      label: asLabel(label),
      ...(outcome && { icon: resourcePath('outcomes', `${outcome}.png`) }),
      click: show(id),
    })),
    { type: 'separator' },
    { label: 'New goal…', click: () => window.open({ view: 'new-goal' }) },
    { ...attempt('Pause all', () => execute('pauseAll', {})), enabled: view.canPauseAll },
    { ...attempt('Resume all', () => execute('resumeAll', {})), enabled: view.canResumeAll },
    { type: 'separator' },
    { label: 'Open Goalkeeper', click: () => window.open() },
    { label: 'Quit', click: () => app.quit() },
  ];
}

/** Windows has no badge with a number, so its taskbar button carries the needs-you icon. */
function showOverlay({ needsYou, summary }: TrayView, window: Electron.BrowserWindow | null): void {
  if (process.platform !== 'win32') return;
  window?.setOverlayIcon(needsYou > 0 ? nativeImage.createFromPath(iconPath('needs-you')) : null, summary);
}

export function startTray(services: Needs, window: MainWindow): void {
  const line = outgoingFor(services.env);
  const describe = (): TrayView =>
    describeTray(services.goals.summaries(LISTED_FINISHED), line, services.clock.now());
  let shown = describe();
  const tray = new Tray(iconPath(shown.state));

  function draw(): void {
    tray.setToolTip(`Goalkeeper. ${shown.summary}`);
    // Linux shows a changed menu only when it is set again.
    tray.setContextMenu(Menu.buildFromTemplate(menuFor(shown, services, window)));
    if (process.platform === 'darwin') tray.setTitle(shown.needsYou > 0 ? String(shown.needsYou) : '');
    app.setBadgeCount(shown.needsYou);
    showOverlay(shown, window.current);
  }

  draw();
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => window.open());
  app.on('browser-window-created', (_event, created) => showOverlay(shown, created));
  services.events.on((event) => {
    const view = event.type === 'goals' ? describe() : shown;
    if (isDeepStrictEqual(view, shown)) return;
    if (view.state !== shown.state) tray.setImage(iconPath(view.state));
    shown = view;
    draw();
  });
}
