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

/** A request that is too long for one line is cut into these. Its text is theirs, joined. */
export interface Part {
  part: string;
  last: boolean;
}

/** `id` is null where the request could not be read. */
export type Reply = { id: Request['id'] | null } & Outcome<unknown>;

/** Sent after `subscribe`, until the connection closes. */
export interface Notification {
  event: RuntimeEvent;
}

const tooLarge = (bytes: number): Failure => ({
  code: 'invalid',
  message: `The request is over ${bytes / 1024 / 1024} MB. Shorten it, or point to a file.`,
});

export const LINE_TOO_LARGE = tooLarge(LIMITS.socketMessageBytes);
export const REQUEST_TOO_LARGE = tooLarge(LIMITS.socketRequestBytes);

/** JSON takes six bytes for a character at most, so a part always fits a line. */
const PART_CHARS = LIMITS.socketMessageBytes / 8;

/** The lines that carry an encoded request. */
export function inParts(request: string): string {
  if (Buffer.byteLength(request) <= LIMITS.socketMessageBytes) return request;
  let lines = '';
  for (let at = 0; at < request.length; at += PART_CHARS)
    lines += encode({ part: request.slice(at, at + PART_CHARS), last: at + PART_CHARS >= request.length });
  return lines;
}

export function encode(message: Request | Part | Reply | Notification): string {
  return `${JSON.stringify(message)}\n`;
}
