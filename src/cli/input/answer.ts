import { Refusal } from '../../shared/errors';
import type { Goal } from '../../shared/goal';
import type { Answer, PendingRequest, Question } from '../../shared/request';
import { counted } from '../views/style';

export interface AnswerFlags {
  allow?: boolean;
  always?: boolean;
  reject?: string | true;
  request?: string;
}

export function requestOf({ id, activity }: Goal, flags: AnswerFlags): PendingRequest {
  const pending = activity?.requests ?? [];
  const [request, ...others] = pending.filter(
    (each) => flags.request === undefined || each.id === flags.request,
  );
  if (!request)
    throw new Refusal(
      'not-found',
      `Goal ${id} has no such request waiting. To write to the agent, use "goalkeeper message".`,
    );
  if (others.length === 0) return request;
  throw new Refusal(
    'invalid',
    `Several requests wait. Name one with --request; "goalkeeper show ${id}" lists them.`,
  );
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
