import { app, BrowserWindow, ipcMain, nativeTheme, screen, type IpcMainInvokeEvent } from 'electron';
import { join } from 'node:path';
import { COMMAND_CHANNEL, EVENT_CHANNEL } from '../../shared/channels';
import type { Outcome } from '../../shared/errors';
import type { Destination, WindowEvent } from '../../shared/events';
import { Emitter } from '../system/emitter';
import { PAGE_ORIGIN, PAGE_URL } from './page';
import { buildPath, resourcePath } from './paths';
import { fitToScreens, loadPlace, savePlace } from './place';

export type Dispatch = (name: unknown, input: unknown) => Promise<Outcome<unknown>>;

const DEFAULT_SIZE = { width: 1200, height: 780 };
const PLACE_SETTLES_MS = 500;
/** A page that dies this often within a minute is closed, not reloaded for ever. */
const MOST_CRASHES = 3;
const CRASH_MEMORY_MS = 60_000;
const NOT_THE_WINDOW: Outcome<never> = {
  ok: false,
  error: { code: 'forbidden', message: "Only Goalkeeper's own window may send commands." },
};

/** The one window. It exists only while it is open, so that closing it frees its process. */
export class MainWindow {
  /** Emits why the page's process ended. */
  readonly crashed = new Emitter<string>();
  private window: BrowserWindow | null = null;
  private listening = false;
  private destination: Destination | null = null;
  private crashTimes: number[] = [];
  private readonly placePath = join(app.getPath('userData'), 'window-place.json');
  /** Until this is called, the page's commands wait. */
  serve: (dispatch: Dispatch) => void = () => undefined;

  constructor() {
    const served = new Promise<Dispatch>((resolve) => (this.serve = resolve));
    ipcMain.handle(COMMAND_CHANNEL, async (event, name: unknown, input: unknown) =>
      JSON.stringify(this.isSender(event) ? await (await served)(name, input) : NOT_THE_WINDOW),
    );
  }

  get current(): BrowserWindow | null {
    return this.window;
  }

  open(to: Destination | null = null): void {
    if (!this.window) this.window = this.create();
    else if (this.window.isMinimized()) this.window.restore();
    else this.window.show();
    if (this.window.isVisible()) this.window.focus();
    if (to && this.listening) this.send({ type: 'navigate', to });
    else if (to) this.destination = to;
  }

  send(event: WindowEvent): void {
    this.window?.webContents.send(EVENT_CHANNEL, event);
  }

  /** The page now listens for events. Returns where it was opened to go. */
  pageReady(): Destination | null {
    const { destination } = this;
    this.listening = true;
    this.destination = null;
    return destination;
  }

  private isSender({ senderFrame }: IpcMainInvokeEvent): boolean {
    return senderFrame === this.window?.webContents.mainFrame && senderFrame.origin === PAGE_ORIGIN;
  }

  private create(): BrowserWindow {
    const stored = loadPlace(this.placePath);
    const workAreas = screen.getAllDisplays().map((display) => display.workArea);
    const { maximized, ...bounds } = (stored && fitToScreens(stored, workAreas)) ?? {
      ...DEFAULT_SIZE,
      maximized: false,
    };
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 800,
      minHeight: 520,
      title: 'Goalkeeper',
      icon: resourcePath('icon-256.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#141517' : '#ffffff',
      webPreferences: {
        preload: buildPath('preload', 'index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: process.platform === 'darwin',
      },
    });
    if (maximized) window.maximize();
    this.rememberPlace(window);
    // From `close` on, its contents may be destroyed before `closed` says so.
    window.on('close', () => this.forget(window));
    window.on('closed', () => this.forget(window));
    window.webContents.on('did-navigate', () => (this.listening = false));
    window.webContents.on('render-process-gone', (_event, { reason }) => this.recover(window, reason));
    this.load(window);
    return window;
  }

  private load(window: BrowserWindow): void {
    // It rejects when the window closes or crashes in mid-load, and both have their own events.
    if (!window.isDestroyed()) window.loadURL(PAGE_URL).catch(() => undefined);
  }

  private forget(window: BrowserWindow): void {
    if (this.window !== window) return;
    this.window = null;
    this.listening = false;
    this.destination = null;
  }

  private recover(window: BrowserWindow, reason: string): void {
    if (this.window !== window) return;
    this.listening = false;
    this.crashed.emit(reason);
    this.crashTimes = [...this.crashTimes.filter((at) => at > Date.now() - CRASH_MEMORY_MS), Date.now()];
    // Navigating from within this event can crash the main process.
    setImmediate(() => (this.crashTimes.length > MOST_CRASHES ? window.destroy() : this.load(window)));
  }

  /** Saved as it moves, since nothing runs at exit when Windows shuts down. */
  private rememberPlace(window: BrowserWindow): void {
    let timer: NodeJS.Timeout | undefined;
    const save = (): void => {
      clearTimeout(timer);
      if (window.isDestroyed() || window.isMinimized()) return;
      savePlace(this.placePath, { ...window.getNormalBounds(), maximized: window.isMaximized() });
    };
    const saveSoon = (): void => {
      clearTimeout(timer);
      timer = setTimeout(save, PLACE_SETTLES_MS);
    };
    window.on('move', saveSoon).on('resize', saveSoon).on('close', save);
  }
}
