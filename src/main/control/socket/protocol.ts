import type { Failure, Outcome } from '../../../shared/errors';
import type { RuntimeEvent } from '../../../shared/events';
import { LIMITS } from '../../../shared/limits';

/** Each message is one line of JSON in UTF-8. Replies can come in any order. */

/** `command` is a name from the command table, `subscribe` or `openWindow`. */
export interface Request {
  id: number | string;
  command: string;
  input?: unknown;
}

/** `id` is null where the request could not be read. */
export type Reply = { id: Request['id'] | null } & Outcome<unknown>;

/** Sent after `subscribe`, until the connection closes. */
export interface Notification {
  event: RuntimeEvent;
}

export const TOO_LARGE: Failure = {
  code: 'invalid',
  message: `The request is over ${LIMITS.socketMessageBytes / 1024 / 1024} MB. Shorten it, or point to a file.`,
};

export function encode(message: Request | Reply | Notification): string {
  return `${JSON.stringify(message)}\n`;
}
