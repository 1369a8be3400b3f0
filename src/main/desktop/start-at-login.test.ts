import { app } from 'electron';
import { expect, it, vi } from 'vitest';
import { setStartAtLogin } from './start-at-login';

vi.mock('electron', () => ({ app: { setLoginItemSettings: vi.fn() } }));

it('leaves the quoting of a Windows login item to Electron', () => {
  const root = String.raw`C:\Users\Jo Doe\AppData\goalkeeper`;
  setStartAtLogin(true, { root } as never, 'win32');
  const [[{ path, args, openAtLogin }]] = vi.mocked(app).setLoginItemSettings.mock.calls;
  expect([openAtLogin, path, ...args!.slice(-3)]).toEqual([
    true,
    process.execPath,
    '--hidden',
    '--data-dir',
    root,
  ]);
});
