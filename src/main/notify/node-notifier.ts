import { messageOf } from '../../shared/errors';
import type { Log } from '../system/log';
import type { Notice, Notifier } from './notifier';
import { escapeBody } from './wording';

const OPEN = 'Open';
/** A helper program that waits for a click says nothing until then. One that fails does so at once. */
const FAILS_WITHIN_MS = 2_000;
const CLICK_WAIT_SECONDS = 600;

function messageFor(body: string): string {
  const escaped = escapeBody(body, process.platform);
  // notify-send expands backslash escapes in a body, which would garble a path or a pattern.
  return process.platform === 'linux' ? escaped.replaceAll('\\', '\\\\') : escaped;
}

/** Shows notices through the system's helper programs, for where Electron is absent or cannot. */
export function createNodeNotifier(log: Log, onClick?: (notice: Notice) => void): Notifier {
  return {
    async show(notice) {
      const { default: notifier } = await import('node-notifier');
      const options = {
        title: notice.title,
        message: messageFor(notice.body),
        'app-name': 'Goalkeeper',
        // Clicks are only reported for a notification with actions.
        ...(onClick && { actions: [OPEN], timeout: CLICK_WAIT_SECONDS }),
      };
      await new Promise<void>((resolve, reject) => {
        setTimeout(resolve, FAILS_WITHIN_MS).unref();
        notifier.notify(options, (error: unknown, response, metadata) => {
          // Anything on the helper's stderr arrives here as a string, also after a success.
          if (error instanceof Error) return reject(new Error(causeOf(error)));
          if (error) log.warn(`The notification helper said: ${messageOf(error).trim()}`);
          if (response === 'activate' || metadata?.activationValue === OPEN) onClick?.(notice);
          resolve();
        });
      });
    },
  };
}

/** A failed command's message begins with the whole command line and ends with its complaint. */
function causeOf(error: Error): string {
  return error.message.trim().split('\n').at(-1) ?? error.message;
}
