import { setTimeout as delay } from 'node:timers/promises';
import { formatDuration } from '../../../shared/format';
import type { ProviderError, SessionRef } from '../../../shared/session';
import type { Usage } from '../../../shared/usage';
import type { AskRequest, AskResult } from '../api';

/** One version's way to run a throw-away session. */
export interface Judges {
  create(request: AskRequest): Promise<SessionRef>;
  /** Sends the question, and resolves when the turn is over. */
  converse(
    session: SessionRef,
    request: AskRequest,
    signal: AbortSignal,
  ): Promise<Omit<AskResult, 'sessionId'>>;
  /** Set while OpenCode waits to try the provider again. */
  retry(session: SessionRef): Promise<{ attempt: number; at: number; error: ProviderError } | null>;
  usage(session: SessionRef): Promise<Usage>;
  stop(session: SessionRef): Promise<void>;
  discard(session: SessionRef): Promise<void>;
}

/** The rules for tools of a judge that may read, as [action, resource, effect]. The last match wins. */
export function judgeRules(tools: AskRequest['tools']): [string, string, 'allow' | 'deny'][] {
  if (tools === 'none') return [['*', '*', 'deny']];
  return [
    ['*', '*', 'deny'],
    ['grep', '*', 'allow'],
    ['glob', '*', 'allow'],
    ['read', '*', 'allow'],
    ['read', '*.env', 'deny'],
    ['read', '*.env.*', 'deny'],
  ];
}

export const INTERRUPTED: ProviderError = {
  kind: 'other',
  message: 'OpenCode ended the turn before the model had answered.',
  retryAt: null,
};

const MAX_STOPS = 40;
const STOP_INTERVAL_MS = 250;
const RETRY_POLL_MS = 3_000;
/** One quick retry is cheaper than asking again. Anything longer is for the caller to wait out, on a stored timer. */
const LONGEST_RETRY_WAIT_MS = 3_000;

export async function ask(judges: Judges, request: AskRequest, signal: AbortSignal): Promise<AskResult> {
  signal.throwIfAborted();
  const session = await judges.create(request);
  const { sessionId } = session;
  const over = new AbortController();
  const cancel = (): void => over.abort();
  signal.addEventListener('abort', cancel);
  if (signal.aborted) cancel();
  const conversation = judges.converse(session, request, over.signal);
  try {
    const outcome = await Promise.race([
      conversation,
      reasonToGiveUp(judges, session, request.timeoutMs, over.signal),
    ]);
    if ('text' in outcome) return { sessionId, ...outcome };
    cancel();
    await halt(judges, session, conversation);
    return { sessionId, text: '', error: outcome, usage: await judges.usage(session) };
  } catch (error) {
    cancel();
    // A child stays, so that its usage is found through its parent. Nobody could find any other.
    await halt(judges, session, conversation)
      .then(() => (request.parentId ? undefined : judges.discard(session)))
      .catch(() => {});
    throw signal.aborted ? signal.reason : error;
  } finally {
    signal.removeEventListener('abort', cancel);
    cancel();
  }
}

/** A stop that overtakes the question does nothing, so the last one comes after the conversation has ended. */
async function halt(judges: Judges, session: SessionRef, conversation: Promise<unknown>): Promise<void> {
  const ended = Promise.allSettled([conversation]);
  for (let tries = 0; tries < MAX_STOPS; tries++) {
    await judges.stop(session);
    if (await Promise.race([ended, delay(STOP_INTERVAL_MS)])) break;
  }
  await judges.stop(session);
}

async function reasonToGiveUp(
  judges: Judges,
  session: SessionRef,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<ProviderError> {
  const deadline = performance.now() + timeoutMs;
  for (let left = timeoutMs; left > 0; left = deadline - performance.now()) {
    await delay(Math.min(left, RETRY_POLL_MS), undefined, { signal });
    const retry = await judges.retry(session);
    if (retry && (retry.attempt > 1 || retry.at - Date.now() > LONGEST_RETRY_WAIT_MS)) {
      return { ...retry.error, kind: 'transient', retryAt: Math.max(retry.at, retry.error.retryAt ?? 0) };
    }
  }
  return {
    kind: 'other',
    message: `The model gave no answer within ${formatDuration(timeoutMs)}.`,
    retryAt: null,
  };
}
