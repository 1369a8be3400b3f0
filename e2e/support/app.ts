import { _electron, expect, type ElectronApplication, type Page } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { appCommand } from '../../scripts/electron.js';
import { connectToHost, type HostClient } from '../../src/main/control/socket/client';
import type { Execute } from '../../src/shared/commands';
import type { Goal } from '../../src/shared/goal';

export const ROOT = join(import.meta.dirname, '..', '..');
export const POLL = { timeout: 100_000, intervals: [50, 100, 200] };

const DESKTOP_VARIABLES = ['DISPLAY', 'DBUS_SESSION_BUS_ADDRESS', 'XDG_SESSION_TYPE', 'NO_AT_BRIDGE'];

export interface AppOptions {
  /** The app's whole environment, beside the desktop's variables. It needs a private `HOME`. */
  env: Record<string, string>;
  /** Passed at every launch. */
  args?: string[];
  /** A temporary folder that `dispose` removes, unless given. */
  dataDir?: string;
}

/**
 * Playwright evaluates through the inspector, which interrupts the main process wherever it is, even halfway
 * through loading Node's `fetch`. So a test's function waits for a turn of the event loop, as the app's own do.
 */
function evaluateBetweenTasks(electron: ElectronApplication) {
  const evaluate = electron.evaluate.bind(electron);
  electron.evaluate = async (code: unknown, arg?: unknown) => {
    const call = typeof code === 'string' ? code : `(${String(code)})(electron, arg)`;
    const deferred = `return new Promise((turn) => setImmediate(turn)).then(() => ${call})`;
    // oxlint-disable-next-line typescript/no-implied-eval -- Playwright sends a function as its source text.
    return evaluate(new Function('electron', 'arg', deferred) as never, arg) as never;
  };
}

/** The built app in a real Electron, on one data folder across any number of launches. */
export class App {
  readonly dataDir: string;
  readonly env: Record<string, string>;
  electron!: ElectronApplication;
  /** The window as of the last `launch` or `window`. */
  page!: Page;
  private client: HostClient | null = null;
  private running: { pid: number; exited: Promise<number | null> } | null = null;

  constructor(private readonly options: AppOptions) {
    if (!process.env.ELECTRON_EXEC_PATH)
      throw new Error('Run this as: node scripts/with-desktop.js npx playwright test');
    this.dataDir = options.dataDir ?? realpathSync(mkdtempSync(join(tmpdir(), 'goalkeeper-app-')));
    const desktop = Object.fromEntries(DESKTOP_VARIABLES.map((name) => [name, process.env[name] ?? '']));
    // Chromium puts a socket below TMPDIR, and a private home makes that path too long.
    this.env = { ...desktop, GOALKEEPER_DATA_DIR: this.dataDir, ...options.env, TMPDIR: tmpdir() };
  }

  /** Resolves once the runtime answers and, unless `--hidden`, the window is there. */
  async launch(...args: string[]) {
    this.electron = await _electron.launch({
      args: [ROOT, ...(this.options.args ?? []), ...args],
      env: this.env,
      // Playwright would otherwise force the light theme.
      colorScheme: null,
      timeout: POLL.timeout,
    });
    evaluateBetweenTasks(this.electron);
    const exited = once(this.electron.process(), 'exit').then(([code]) => code);
    this.running = { pid: this.electron.process().pid!, exited };
    // On Windows, Playwright's process is a shell around the app.
    this.running.pid = (await this.connect()).address.pid;
    if (!args.includes('--hidden')) await this.window();
    return this;
  }

  /** Waits until a runtime, however it was started, answers on the data folder's socket. */
  async connect() {
    await expect.poll(async () => (this.client = await connectToHost(this.dataDir)), POLL).not.toBeNull();
    await this.execute('getSettings', {});
    return this.client!;
  }

  /** Starts the app as a person would, out of Playwright's sight. */
  async spawn(...flags: string[]) {
    const withElectron = { ...this.env, GOALKEEPER_ELECTRON: process.env.ELECTRON_EXEC_PATH };
    const { command, args, env } = await appCommand({
      root: ROOT,
      args: flags,
      env: withElectron,
      say: console.log,
    });
    return spawn(command, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  }

  /** A second launch beside the running one. Resolves with its exit code. */
  async launchAgain(...flags: string[]) {
    const [code] = await once(await this.spawn(...flags), 'exit');
    return code as number | null;
  }

  /** Waits for an open window, without opening one. */
  async window() {
    const find = () =>
      this.electron.windows().find((page) => !page.isClosed() && page.url().startsWith('app:'));
    await expect.poll(() => Boolean(find()), POLL).toBe(true);
    this.page = find()!;
    this.page.setDefaultTimeout(60_000);
    await this.page.waitForLoadState();
    return this.page;
  }

  async openWindow(goalId?: string) {
    await this.client!.openWindow(goalId);
    return this.window();
  }

  async closeWindow() {
    const closed = this.page.waitForEvent('close');
    await this.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
    await closed;
  }

  /** Clicks an item of the native menu. */
  async clickMenu(label: string) {
    await this.electron.evaluate(({ Menu }, wanted) => {
      const items = Menu.getApplicationMenu()!.items.flatMap((menu) => menu.submenu!.items);
      items.find((item) => item.label === wanted)!.click();
    }, label);
  }

  /** Runs a command over the socket, as the command line does. */
  readonly execute: Execute = (name, input) => this.client!.execute(name, input);

  /** The goal's id and present revision, as commands take them. */
  async at(id: string) {
    return { id, revision: (await this.execute('getGoal', { id })).revision };
  }

  async until(id: string, expected: Record<string, unknown>) {
    let goal!: Goal;
    await expect
      .poll(async () => (goal = await this.execute('getGoal', { id })), POLL)
      .toMatchObject(expected);
    return goal;
  }

  log() {
    const path = join(this.dataDir, 'logs', 'goalkeeper.log');
    return existsSync(path) ? readFileSync(path, 'utf8') : '';
  }

  /** A crash. */
  kill() {
    return this.end('SIGKILL');
  }

  /** A clean quit that asks nothing. */
  quit() {
    return this.end('SIGTERM');
  }

  /** Resolves with the exit code. */
  async exited() {
    const code = await this.running?.exited;
    this.running = null;
    return code;
  }

  async dispose() {
    await this.quit();
    if (!this.options.dataDir) await rm(this.dataDir, { recursive: true, force: true, maxRetries: 5 });
  }

  private async end(signal: NodeJS.Signals) {
    this.client?.close();
    if (this.running && this.electron.process().exitCode === null) process.kill(this.running.pid, signal);
    return this.exited();
  }
}
