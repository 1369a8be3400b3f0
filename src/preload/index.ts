import { contextBridge, ipcRenderer } from 'electron';
import { COMMAND_CHANNEL, EVENT_CHANNEL } from '../shared/channels';
import type { Bridge } from '../shared/commands';
import type { WindowEvent } from '../shared/events';

/** Filled in by the build from the table of commands, since importing that would bring its schemas along. */
declare const BRIDGE_COMMANDS: string[];

const commands = BRIDGE_COMMANDS.map((name) => [
  name,
  (input: unknown) => ipcRenderer.invoke(COMMAND_CHANNEL, name, input),
]);

const onEvent: Bridge['onEvent'] = (listener) => {
  // Electron's own event object would hand the page `ipcRenderer`.
  const forward = (_: unknown, event: WindowEvent): void => listener(event);
  ipcRenderer.on(EVENT_CHANNEL, forward);
  return () => void ipcRenderer.off(EVENT_CHANNEL, forward);
};

contextBridge.exposeInMainWorld('goalkeeper', { ...Object.fromEntries(commands), onEvent });
