import { setTimeout as delay } from 'node:timers/promises';
import type { Diagnosis } from '../../shared/connection';
import { messageOf } from '../../shared/errors';
import { formatDuration } from '../../shared/format';
import type { ModelChoice, SessionRef } from '../../shared/session';
import { checkedFolder } from '../control/handlers/start';
import type { Services } from '../control/services';
import { chooseWorker } from '../goals/model-choice';
import type { OpenCode } from '../opencode/api';
import { neutralFolder } from './diagnose';
import { ok, problem } from './finding';

const QUESTION = 'This is a connection test. Use no tools, and reply with the one word OK.';
const TRY_AGAIN = 'Fix the cause, then try again.';
const TIMEOUT_MS = 120_000;
const POLL_MS = 250;

export interface Trial {
  connectionId: string;
  directory?: string | undefined;
  model?: string | undefined;
  auditor?: string | undefined;
}

/** One tiny real call as the worker and one as the auditor. A provider may take the one and refuse the other. */
export function tryModels(services: Services, trial: Trial): Promise<Diagnosis[]> {
  return callBoth(services, trial).catch((error: unknown) => [
    problem('worker-call', `No model was called. ${messageOf(error)}`, TRY_AGAIN),
  ]);
}

async function callBoth(services: Services, trial: Trial): Promise<Diagnosis[]> {
  const { link } = await services.connections.openNow(trial.connectionId);
  const { opencode } = link;
  const directory = await checkedFolder(trial.directory ?? neutralFolder(services, link), link);
  const catalog = await opencode.catalog(directory);
  const { choice } = chooseWorker(catalog, { model: trial.model }, null);
  const chosen = trial.auditor ?? services.settings.get().auditor;

  // One after the other, as a local server may hold one model at a time.
  const worker = await outcomeOf('worker-call', '--model', () => callAsWorker(opencode, directory, choice));
  if (chosen === 'off') return [worker];
  const auditor = await outcomeOf('auditor-call', '--auditor', () =>
    callAsAuditor(opencode, directory, services.prover.chooseAuditor(catalog, chosen, choice.model)),
  );
  return [worker, auditor];
}

interface Call {
  model: string;
  failure: string | null;
}

async function outcomeOf(
  topic: Diagnosis['topic'],
  flag: string,
  call: () => Promise<Call>,
): Promise<Diagnosis> {
  try {
    const { model, failure } = await call();
    if (failure === null) return ok(topic, `${model} answered.`);
    return problem(topic, `${model} failed: ${failure}`, `Fix the cause, or choose another model (${flag}).`);
  } catch (error) {
    return problem(topic, messageOf(error), TRY_AGAIN);
  }
}

/** As a goal's round is sent: to the agent, with all of its tools. */
async function callAsWorker(opencode: OpenCode, directory: string, choice: ModelChoice): Promise<Call> {
  const session = await opencode.createSession(directory, 'Goalkeeper: connection test', choice);
  try {
    const ids = opencode.newPromptIds();
    await opencode.send(session, { ids, text: QUESTION, choice, author: 'goalkeeper' });
    return { model: choice.model, failure: await failureOfTurn(opencode, session) };
  } finally {
    await opencode.discard(session);
  }
}

async function failureOfTurn(opencode: OpenCode, session: SessionRef): Promise<string | null> {
  for (const deadline = performance.now() + TIMEOUT_MS; performance.now() < deadline; await delay(POLL_MS)) {
    const state = await opencode.read(session, null);
    if (!state || state.turn.state === 'stopped') return 'The test was stopped in OpenCode.';
    if (state.retry) return state.retry.message;
    if (state.turn.state === 'failed') return state.turn.error.message;
    // A model that asks for a permission has answered too.
    if (state.turn.state === 'finished' || state.requests.length > 0) return null;
  }
  return `It gave no answer within ${formatDuration(TIMEOUT_MS)}.`;
}

/** As an audit is sent: with no tools. */
async function callAsAuditor(opencode: OpenCode, directory: string, model: string): Promise<Call> {
  const { sessionId, text, error } = await opencode.ask(
    {
      directory,
      parentId: null,
      model,
      system: 'Answer briefly.',
      prompt: QUESTION,
      tools: 'none',
      timeoutMs: TIMEOUT_MS,
    },
    new AbortController().signal,
  );
  await opencode.discard({ sessionId, directory });
  return { model, failure: error?.message ?? (text.trim() ? null : 'Its reply was empty.') };
}
