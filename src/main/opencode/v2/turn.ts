import type { ProviderError, Retry, Turn } from '../../../shared/session';
import { classifyProviderError } from '../provider-error';
import type { Entry, InboxItem, Reply, StoredError } from './types';

/** OpenCode reports these as a shutdown. Only the tool's error tells that it was the person. */
const BARE_REJECTION = /^The user (declined this tool call|dismissed this question)/;

/** Whether a message can decide how the history ends. A success says no more than the reply before it. */
export function isDecisive(entry: Entry): boolean {
  if (entry.type === 'idle') return entry.outcome !== 'succeeded';
  // One that the person asked for leaves the history as it was when it fails.
  if (entry.type === 'compaction' && entry.status === 'failed') return entry.reason === 'auto';
  return ['user', 'synthetic', 'assistant', 'compaction'].includes(entry.type);
}

/** Whether something waits in the inbox that no abort or error has overtaken. */
export function isPending({ type, time }: InboxItem, tail: Entry[]): boolean {
  const last = tail.find(isDecisive);
  const overtaken = last?.type === 'idle' && last.time.created > time.created;
  return (type === 'user' || type === 'compaction') && !overtaken;
}

/** `tail` is newest first. */
export function turnOf(tail: Entry[], inbox: InboxItem[], busy: boolean): Turn {
  const last = tail.find(isDecisive);
  const pending = inbox.findLast((item) => isPending(item, tail));
  if (!last) return pending ? { state: 'open', id: pending.id } : { state: 'empty', id: null };
  const { id } = last;
  if (busy || pending) return { state: 'open', id };

  const succeeded = tail.slice(0, tail.indexOf(last)).some(({ type }) => type === 'idle');
  switch (last.type) {
    case 'idle':
      if (last.outcome === 'interrupted') return { state: 'stopped', id };
      return { state: 'failed', id, error: providerErrorOf(last.error, last.time.created) };
    case 'assistant':
      return { state: endingOf(last, succeeded), id };
    case 'compaction':
      return {
        state: last.status === 'completed' && (succeeded || last.reason === 'manual') ? 'compacted' : 'open',
        id,
      };
    default:
      return { state: succeeded ? 'finished' : 'open', id };
  }
}

function endingOf(
  { content, error, finish, time }: Reply,
  succeeded: boolean,
): 'open' | 'finished' | 'stopped' {
  const rejected = content.some(
    (part) => part.type === 'tool' && BARE_REJECTION.test(part.state.error?.message ?? ''),
  );
  if (rejected) return 'stopped';
  if (error || time.completed === undefined) return 'open';
  // A history that came from 1.x has no idle markers.
  return succeeded || finish === 'stop' ? 'finished' : 'open';
}

function providerErrorOf(error: StoredError | undefined, at: number, retryable = false): ProviderError {
  const { type, message = '', status, response, retryAfterMs } = error ?? {};
  return classifyProviderError({ type, message, status, body: response?.body, retryAfterMs, retryable, at });
}

/** OpenCode tries again after this long, whatever the provider asks for. */
const LONGEST_RETRY_WAIT_MS = 900_000;

/** The wait that a session is in, if its newest message is a reply that is to be tried again. */
export function retryOf(entry: Entry | undefined): (Retry & { attempt: number }) | null {
  if (entry?.type !== 'assistant' || entry.time.completed !== undefined || !entry.retry) return null;
  const { attempt, at, error: stored } = entry.retry;
  const failedAt = Math.min(Date.now(), at - Math.min(stored.retryAfterMs ?? 0, LONGEST_RETRY_WAIT_MS));
  const error = providerErrorOf(stored, failedAt, true);
  return { attempt, at, message: error.message, error };
}
