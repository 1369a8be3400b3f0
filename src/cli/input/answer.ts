import { Refusal } from '../../shared/errors';
import { counted } from '../../shared/format';
import type { Deferred, Goal } from '../../shared/goal';
import type { Answer, PendingRequest, Question } from '../../shared/request';
import { activityOf } from '../../shared/status';

export interface AnswerFlags {
  allow?: boolean;
  always?: boolean;
  reject?: string | true;
  request?: string;
}

/** A request that holds the agent up now comes before those that were kept for the person. */
export function requestOf(goal: Goal, flags: AnswerFlags): PendingRequest | Deferred {
  const open = activityOf(goal)?.requests ?? [];
  const [request, ...others] =
    flags.request === undefined
      ? open.length > 0
        ? open
        : goal.deferred
      : [...open, ...goal.deferred].filter(({ id }) => id === flags.request).slice(0, 1);
  if (!request)
    throw new Refusal(
      'not-found',
      `Goal ${goal.id} has no such request waiting. To write to the agent, use "goalkeeper ${goal.status === 'complete' ? 'reopen' : 'message'}".`,
    );
  if (others.length === 0) return request;
  throw new Refusal(
    'invalid',
    `Several requests wait. Name one with --request; "goalkeeper show ${goal.id}" lists them.`,
  );
}

/** The words for a request that was kept. Null drops it. */
export function lateAnswerOf(typed: string[], { allow, always, reject }: AnswerFlags): string | null {
  if (reject !== undefined) return reject === true ? null : reject;
  if (allow || always)
    throw new Refusal(
      'invalid',
      'That request was declined while you were away, so it can no longer be granted. Answer in words, such as "Ask again", and allow it when the agent does.',
    );
  if (typed.length > 0) return typed.join('\n');
  throw new Refusal('invalid', 'Give your answer in quotes, or drop the question with --reject.');
}

export function answerOf(
  request: PendingRequest,
  typed: string[],
  { allow, always, reject }: AnswerFlags,
): Answer {
  if (reject !== undefined) return { kind: 'reject', message: reject === true ? undefined : reject };
  if (request.kind === 'permission') {
    if (allow || always) return { kind: 'allow', always: always ?? false };
    throw new Refusal(
      'invalid',
      'The agent asks for a permission. Answer with --allow, --always or --reject.',
    );
  }
  if (typed.length !== request.questions.length)
    throw new Refusal(
      'invalid',
      `The agent asks ${counted(request.questions.length, 'question')}. Give one answer in quotes for each, or --reject.`,
    );
  return {
    kind: 'reply',
    answers: request.questions.map((question, index) => choicesOf(question, typed[index] ?? '')),
  };
}

/** Commas separate choices only where every part is one of the options. Anything else is a typed answer. */
function choicesOf({ options, multiple }: Question, typed: string): string[] {
  const labels = (multiple ? typed.split(',') : [typed]).map(
    (part) => options.find(({ label }) => label.toLowerCase() === part.trim().toLowerCase())?.label,
  );
  return labels.every((label) => label !== undefined) ? labels : [typed];
}
