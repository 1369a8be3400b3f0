import type { AssistantMessage, Part, Session, SessionStatus } from '@opencode-ai/sdk/v2/client';
import type { ModelChoice, ProviderError, Retry, Turn } from '../../../shared/session';
import { modelName, variantOf } from '../common/identifiers';
import { classifyProviderError } from '../provider-error';
import { isCompaction, isNotice, type Entry } from './messages';

export type Ending =
  | { state: 'open' | 'finished' | 'stopped' | 'compacted' }
  | { state: 'failed'; error: ProviderError };
export type StoredError = NonNullable<AssistantMessage['error']>;

/** A rejection that carries a message has other words, and the turn goes on after it. */
const BARE_REJECTION =
  /^(Error: )?The user (rejected permission to use this specific tool call|dismissed this question)\.?$/;
const REJECTION_WITH_MESSAGE = /^(Error: )?The user rejected permission .* with the following feedback/;

/** How the stored history ends. `tail` is newest first, and reaches back to the last reply. */
export function turnOf(tail: Entry[]): Turn {
  const last = tail.find((entry) => !isNotice(entry));
  if (!last) return { state: 'empty', id: null };
  const { id } = last;
  if (last.role === 'assistant') return { ...endingOf(last), id };

  // A prompt that was queued behind a turn shares its abort or its error: nothing will answer it.
  const reply = tail.find((entry) => entry.role === 'assistant');
  const ending = reply && (reply.time.completed ?? 0) > last.time.created ? endingOf(reply) : null;
  return ending?.state === 'stopped' || ending?.state === 'failed'
    ? { ...ending, id }
    : { state: 'open', id };
}

export function endingOf(reply: AssistantMessage & { parts: Part[] }): Ending {
  const { error, finish, parts, time } = reply;
  if (time.completed === undefined) return { state: 'open' };
  if (error?.name === 'MessageAbortedError') return { state: 'stopped' };
  if (error) return { state: 'failed', error: providerErrorOf(error, time.completed) };

  const calls = parts.filter((part) => part.type === 'tool');
  const errors = calls.flatMap(({ state }) => (state.status === 'error' ? state.error : []));
  // A rejection with a message rejects the other open permissions without one. That ends the turn, but is no stop.
  if (errors.some((text) => BARE_REJECTION.test(text)))
    return { state: errors.some((text) => REJECTION_WITH_MESSAGE.test(text)) ? 'finished' : 'stopped' };
  // With no finish it is a command that the person ran with `!`, or an abort during retry back-off.
  if (!finish) return { state: calls.length > 0 && calls.length === parts.length ? 'finished' : 'stopped' };
  if (reply.summary) return { state: 'compacted' };
  // Some providers say `stop` after tool calls. OpenCode takes another step all the same.
  const awaitsStep = calls.some(
    ({ metadata, state }) =>
      !metadata?.providerExecuted && !(state.status === 'error' && state.metadata?.interrupted),
  );
  return { state: awaitsStep || finish === 'tool-calls' || finish === 'unknown' ? 'open' : 'finished' };
}

export function providerErrorOf(error: StoredError, at: number): ProviderError {
  const message = typeof error.data.message === 'string' ? error.data.message : error.name;
  if (error.name !== 'APIError') return classifyProviderError({ type: error.name, message, at });
  const {
    statusCode: status,
    responseHeaders: headers,
    responseBody: body,
    isRetryable: retryable,
  } = error.data;
  return classifyProviderError({ message, status, headers, body, retryable, at });
}

/** OpenCode's own back-off stays under this, so a longer wait is the provider's `retry-after`. */
const LONGEST_BACKOFF_MS = 45_000;

export function retryOf(status: SessionStatus | undefined): (Retry & { attempt: number }) | null {
  if (status?.type !== 'retry') return null;
  const { attempt, message, next } = status;
  const now = Date.now();
  const retryAfterMs = next - now > LONGEST_BACKOFF_MS ? next - now : undefined;
  const error = classifyProviderError({ message, retryAfterMs, retryable: true, at: now });
  return { attempt, at: next, message: error.message, error };
}

/** Whether a message shows who leads the session. A summary and a delegated command name other agents. */
export function showsChoice(entry: Entry): boolean {
  if (isCompaction(entry) || isNotice(entry)) return false;
  return entry.role === 'user'
    ? entry.parts.length > 0
    : entry.parts.some(({ type }) => type === 'step-start');
}

export function modelChoiceOf(tail: Entry[], { agent, model }: Session): ModelChoice | null {
  const entry = tail.find(showsChoice);
  if (!entry) return agent && model ? { agent, model: modelName(model), variant: variantOf(model) } : null;
  const source = entry.role === 'user' ? entry.model : entry;
  return { agent: entry.agent, model: `${source.providerID}/${source.modelID}`, variant: variantOf(source) };
}
