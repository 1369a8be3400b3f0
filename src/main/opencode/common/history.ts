import type { Message } from '../../../shared/session';
import { OpenCodeError } from '../api';

export interface MessagePage<Item> {
  newestFirst: Item[];
  cursor: string | undefined;
}

/** A session's messages, a page at a time. */
export type Pager<Item> = (limit: number, cursor: string | undefined) => Promise<MessagePage<Item>>;

/** Spares the request for a first page that is known. It must have been read with the same limit. */
export function startingWith<Item>(newest: MessagePage<Item> | undefined, page: Pager<Item>): Pager<Item> {
  return (limit, cursor) => (newest && !cursor ? Promise.resolve(newest) : page(limit, cursor));
}

/** The first page of a transcript. */
export const USUAL_ROUND = 6;
/** OpenCode 2 refuses more. */
const MAX_PAGE = 200;

/** Walks back from the newest message. Pages start small, since most callers need only the last few. */
export async function* backwards<Item>(page: Pager<Item>, firstLimit: number): AsyncGenerator<Item> {
  let cursor: string | undefined;
  for (let limit = firstLimit; ; limit = Math.min(limit * 4, MAX_PAGE)) {
    const result = await page(limit, cursor);
    yield* result.newestFirst;
    cursor = result.cursor;
    if (!cursor || result.newestFirst.length < limit) return;
  }
}

/** The newest messages, back to and including the first that `isEnough`. */
export async function takeUntil<Item>(
  items: AsyncIterable<Item>,
  isEnough: (item: Item) => boolean,
): Promise<Item[]> {
  const taken: Item[] = [];
  for await (const item of items) {
    taken.push(item);
    if (isEnough(item)) break;
  }
  return taken;
}

export async function transcriptOf<Item extends { id: string }>(
  page: Pager<Item>,
  convert: (item: Item) => Message | null,
  after: string | null,
  limit: number,
): Promise<Message[]> {
  const messages: Message[] = [];
  if (limit <= 0) return messages;
  for await (const item of backwards(page, USUAL_ROUND)) {
    if (item.id === after) break;
    const message = convert(item);
    if (message && messages.push(message) >= limit) break;
  }
  return messages.reverse();
}

/** Stands for a message with nothing to show, so that a turn's id is always in the transcript. */
export function emptyStep(id: string, at: number): Message {
  return { kind: 'step', id, at, agent: '', text: '', tools: [] };
}

/** Both versions cut a fork before a message. Undefined where `messageId` is the last. */
export async function messageAfter<Item extends { id: string }>(
  page: Pager<Item>,
  messageId: string,
): Promise<string | undefined> {
  let next: string | undefined;
  for await (const { id } of backwards(page, 20)) {
    if (id === messageId) return next;
    next = id;
  }
  throw new OpenCodeError('not-found', `The session has no message ${messageId}. Choose another one.`);
}
