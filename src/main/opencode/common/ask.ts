import { setTimeout as delay } from 'node:timers/promises';
import { formatDuration } from '../../../shared/format';
import { SECRET_FILE_TEMPLATES, SECRET_FILES } from '../../../shared/secret-files';
import type { Message, ProviderError, Retry, SessionRef } from '../../../shared/session';
import type { Usage } from '../../../shared/usage';
import { fruitlessIn, WATCHED_MESSAGES } from '../../goals/turn/runaway';
import type { AskRequest, AskResult, JudgeSetup } from '../api';
import type { Http } from './http';

export type Reply = Pick<AskResult, 'text' | 'usage' | 'error'>;

/** One version's way to run a throw-away session. */
export interface Judges {
  /** A retry shows the provider's whole reply, and not only its message. */
  readonly retryShowsReply: boolean;
  readonly http: Pick<Http, 'readMs'>;
  /** Resolves to the session's id. */
  create(setup: JudgeSetup): Promise<string>;
  /** Sends the question, and resolves when the turn is over. */
  converse(session: SessionRef, request: AskRequest, signal: AbortSignal): Promise<Reply>;
  /** Set while OpenCode waits to try the provider again. */
  retry(session: SessionRef): Promise<(Retry & { attempt: number }) | null>;
  transcript(session: SessionRef, limit: number): Promise<Message[]>;
  usage(session: SessionRef): Promise<Usage>;
  stop(session: SessionRef): Promise<void>;
  discard(session: SessionRef): Promise<void>;
}

type Rule = [action: string, resource: string, effect: 'allow' | 'deny'];

/**
 * The rules for a judge's tools. The last match wins. There is no grep: OpenCode matches its rules against
 * the pattern and not the files, so it would show lines of secret ones.
 */
export function judgeRules({ tools, unreadable = [] }: JudgeSetup): Rule[] {
  if (tools === 'none') return [['*', '*', 'deny']];
  return [
    ['*', '*', 'deny'],
    ['glob', '*', 'allow'],
    ['read', '*', 'allow'],
    ...SECRET_FILES.map((pattern): Rule => ['read', pattern, 'deny']),
    ...SECRET_FILE_TEMPLATES.map((pattern): Rule => ['read', pattern, 'allow']),
    ...unreadable.map((pattern): Rule => ['read', pattern, 'deny']),
  ];
}

export const INTERRUPTED: ProviderError = {
  kind: 'other',
  cause: 'unknown',
  message: 'OpenCode ended the turn before the model had answered.',
  retryAt: null,
};

const MAX_STOPS = 40;
const STOP_INTERVAL_MS = 250;
const MAX_COUNTED_STEPS = 200;
const POLL_MS = { least: 1_000, most: 10_000 };
/** Polling may take a twentieth of a server's time, and each poll is two reads. */
const IDLE_TIMES_PER_READ = 40;
/** One quick retry is cheaper than asking again. Anything longer is for the caller to wait out, on a stored timer. */
const QUICK_RETRY_MS = 3_000;
/** Longer than any back-off of OpenCode's own, and than the delay that comes with a per-minute limit. */
const DISTANT_RESET_MS = 90_000;

export async function ask(judges: Judges, request: AskRequest, signal: AbortSignal): Promise<AskResult> {
  signal.throwIfAborted();
  const sessionId = request.opened ?? (await judges.create(request));
  const session = { sessionId, directory: request.directory };
  const over = new AbortController();
  const cancel = (): void => over.abort();
  signal.addEventListener('abort', cancel);
  if (signal.aborted) cancel();
  const conversation = judges.converse(session, request, over.signal);
  try {
    const outcome = await Promise.race([conversation, reasonToGiveUp(judges, session, request, over.signal)]);
    if ('text' in outcome) {
      const reads = request.tools === 'none' || outcome.error ? 0 : await countReads(judges, session);
      return { sessionId, ...outcome, reads };
    }
    cancel();
    await halt(judges, session, conversation);
    return { sessionId, text: '', reads: 0, error: outcome, usage: await judges.usage(session) };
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

async function countReads(judges: Judges, session: SessionRef): Promise<number> {
  const messages = await judges.transcript(session, MAX_COUNTED_STEPS);
  return messages
    .flatMap((message) => (message.kind === 'step' ? message.tools : []))
    .filter(({ tool, status }) => tool === 'read' && status === 'succeeded').length;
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
  { timeoutMs, knownResetAt }: AskRequest,
  signal: AbortSignal,
): Promise<ProviderError> {
  let deadline = performance.now() + timeoutMs;
  for (let left = timeoutMs; left > 0; left = deadline - performance.now()) {
    const pollMs = Math.max(POLL_MS.least, IDLE_TIMES_PER_READ * judges.http.readMs);
    await delay(Math.min(left, pollMs, POLL_MS.most), undefined, { signal });
    const [retry, steps] = await Promise.all([
      judges.retry(session),
      judges.transcript(session, WATCHED_MESSAGES),
    ]);
    const runaway = fruitlessIn(steps);
    if (runaway)
      return {
        kind: 'other',
        cause: 'unknown',
        message: `It was stopped, because ${runaway}.`,
        retryAt: null,
      };
    if (!retry) continue;
    const { error, at } = retry;
    if (error.kind === 'fatal') return error;
    if (error.cause === 'usage-limit' && knownResetAt)
      return { ...error, retryAt: error.retryAt ?? knownResetAt };
    if (!isWorthWaiting(retry, judges.retryShowsReply)) return { ...error, retryAt: error.retryAt ?? at };
    // The time-out is for the model's answer. OpenCode ends its retries by itself.
    deadline = performance.now() + Math.max(0, at - Date.now()) + timeoutMs;
  }
  return {
    kind: 'other',
    cause: 'timeout',
    message: `The model gave no answer within ${formatDuration(timeoutMs)}.`,
    retryAt: null,
  };
}

function isWorthWaiting({ attempt, at, error }: Retry & { attempt: number }, showsReply: boolean): boolean {
  const waitMs = Math.max(at, error.retryAt ?? 0) - Date.now();
  // A limit's reset time is in the reply's body, which 1.x stores only once its last retry has failed.
  const mayHideReset = !showsReply && error.cause !== 'outage' && error.cause !== 'timeout';
  return mayHideReset ? waitMs <= DISTANT_RESET_MS : attempt === 1 && waitMs <= QUICK_RETRY_MS;
}
