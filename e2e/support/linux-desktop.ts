// The real tray and notification daemon of the virtual desktop, driven over the session bus.
import { expect } from '@playwright/test';
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { POLL } from './app';

const run = async (program: string, ...args: string[]) => (await promisify(execFile)(program, args)).stdout;

/** busctl, unlike gdbus, prints JSON. */
async function bus(...args: string[]) {
  const output = await run('busctl', '--user', '--json=short', '--', ...args);
  return output ? JSON.parse(output).data : null;
}

export const screenshot = (path: string) => run('import', '-window', 'root', path);

export const notifications = {
  onScreen: async () => Number(await run('dunstctl', 'count', 'displayed')),
  clickNewest: () => run('dunstctl', 'action', '0'),

  /** Closes those on screen, and returns all that came since the last call, oldest first. */
  async take() {
    await run('dunstctl', 'close-all');
    const [history] = JSON.parse(await run('dunstctl', 'history')).data as Record<
      string,
      { data: never }
    >[][];
    const fresh = history.filter(({ id }) => !taken.has(id.data)).sort((a, b) => a.id.data - b.id.data);
    for (const { id } of fresh) taken.add(id.data);
    return fresh.map(({ summary, body, appname }) => ({
      title: summary.data as string,
      body: body.data as string,
      from: appname.data as string,
    }));
  },

  /** Waits for at least one, then takes them. */
  async next() {
    await expect.poll(notifications.onScreen, POLL).toBeGreaterThan(0);
    return notifications.take();
  },
};
const taken = new Set<number>();

interface MenuItem {
  id: number;
  label: string;
  enabled: boolean;
  items: MenuItem[];
}

type Layout = [number, Record<string, { data: never } | undefined>, { data: Layout }[]];

function toItem([id, properties, children]: Layout): MenuItem {
  const items = children.map(({ data }) => toItem(data)).filter(({ label }) => label);
  return { id, label: properties.label?.data ?? '', enabled: properties.enabled?.data ?? true, items };
}

const WATCHER = 'org.kde.StatusNotifierWatcher';
const MENU = ['/com/canonical/dbusmenu', 'com.canonical.dbusmenu'];

/** The newest icon is that of the app under test. */
async function trayName() {
  const names = () =>
    bus('get-property', WATCHER, '/StatusNotifierWatcher', WATCHER, 'RegisteredStatusNotifierItems');
  await expect.poll(names, POLL).not.toEqual([]);
  return (await names()).at(-1).split('/')[0] as string;
}

export const tray = {
  async menu() {
    const [, layout] = await bus('call', await trayName(), ...MENU, 'GetLayout', 'iias', '0', '-1', '0');
    return toItem(layout).items;
  },

  labels: async () => (await tray.menu()).map(({ label }) => label),

  property: async (name: string) =>
    bus('get-property', await trayName(), '/StatusNotifierItem', 'org.kde.StatusNotifierItem', name),

  /** Waits for the item at the end of a path of labels, and clicks it. */
  async click(...path: string[]) {
    await expect(async () => {
      let item = { items: await tray.menu() } as MenuItem | undefined;
      for (const label of path) item = item?.items.find((child) => child.label === label);
      expect(item?.enabled, `${path.join(' > ')} in the tray`).toBe(true);
      await bus(
        'call',
        await trayName(),
        ...MENU,
        'Event',
        'isvu',
        String(item!.id),
        'clicked',
        'i',
        '0',
        '0',
      );
    }).toPass(POLL);
  },
};
