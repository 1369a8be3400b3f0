import { clipboard, dialog, shell, type OpenDialogOptions } from 'electron';
import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Handlers } from '../../shared/commands/define';
import type { windowCommands } from '../../shared/commands/window';
import { parseInput, Refusal } from '../../shared/errors';
import { objectiveSchema } from '../../shared/goal';
import { LIMITS } from '../../shared/limits';
import { decodeText } from '../../shared/text';
import type { Stores } from '../control/services';
import type { MainWindow } from './main-window';
import { openPath } from './open-path';

/** `windowReady` comes before there is a runtime, so first-screen.ts answers it. */
export type WindowHandlers = Omit<Handlers<typeof windowCommands>, 'windowReady'>;

const MOST_BYTES_PER_CHAR = 4;

async function pick(window: MainWindow, options: OpenDialogOptions): Promise<string | null> {
  const parent = window.current;
  const { filePaths } = await (parent
    ? dialog.showOpenDialog(parent, options)
    : dialog.showOpenDialog(options));
  return filePaths[0] ?? null;
}

async function readObjective(path: string): Promise<string> {
  const file = await stat(path);
  if (!file.isFile() || file.size > LIMITS.objectiveChars * MOST_BYTES_PER_CHAR)
    throw new Refusal(
      'invalid',
      `${basename(path)} is too large for an objective. Write a short one that points to it.`,
    );
  return parseInput(objectiveSchema, decodeText(await readFile(path)));
}

export function windowHandlers(
  { goals, connections }: Pick<Stores, 'goals' | 'connections'>,
  window: MainWindow,
  logPath: string,
): WindowHandlers {
  return {
    pickFolder: () =>
      pick(window, { title: 'Choose a folder', properties: ['openDirectory', 'createDirectory'] }),
    async pickObjectiveFile() {
      const filters = [
        { name: 'Markdown and text', extensions: ['md', 'markdown', 'txt'] },
        { name: 'All files', extensions: ['*'] },
      ];
      const path = await pick(window, { title: 'Choose a plan', properties: ['openFile'], filters });
      return path && readObjective(path);
    },
    async copyText({ text }) {
      await clipboard.writeText(text);
      return null;
    },
    async openLink({ url }) {
      const link = URL.canParse(url) ? new URL(url) : null;
      if (link?.protocol !== 'http:' && link?.protocol !== 'https:')
        throw new Refusal('forbidden', 'Only http and https links open. Copy this one to use it elsewhere.');
      await shell.openExternal(link.href);
      return null;
    },
    async openGoalFolder({ id }) {
      const { directory, connectionId } = goals.get(id);
      if (connections.list().find((connection) => connection.id === connectionId)?.remote)
        throw new Refusal('unavailable', `${directory} is on the server's machine. Open it there.`);
      // Opening a file could run it.
      if (!(await stat(directory).catch(() => null))?.isDirectory())
        throw new Refusal('not-found', `The folder ${directory} no longer exists.`);
      return openPath(directory);
    },
    openLog: () => openPath(logPath),
  };
}
