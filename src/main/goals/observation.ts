import type { Message, SessionState } from '../../shared/session';
import type { Settings } from '../../shared/settings';
import type { DailyBudget } from './ledger';
import type { Change, GoalRecord } from './record';

/** All that one decision may depend on, beside the goal itself. */
export interface Observation {
  now: number;
  session: SessionState;
  /** The messages since the round began; empty unless `needsMessages`. */
  messages: Message[];
  /** Waking time since the session last changed or gave a sign of life. */
  stillForMs: number;
  /** Waking time since a prompt last left, or else since the loop took the goal up. A clock jump cannot shorten it. */
  sinceSendMs: number;
  /** Known only where the session's model differs from the goal's. */
  modelPriced: boolean | null;
  cutTurnGraceMs: number;
  mayRunElsewhere: boolean;
  installation: string;
  settings: Settings;
  daily: DailyBudget;
}

export type Action =
  /** Nothing to do before an event, or at the latest `until`. */
  | { type: 'rest'; until: number | null }
  /** Decide again, on the goal as changed. */
  | { type: 'again' }
  | { type: 'abort' }
  | { type: 'claim' }
  | { type: 'review' }
  | { type: 'send' };

export interface Decision extends Change {
  action: Action;
}

export function act(type: Exclude<Action['type'], 'rest'>, change: Change): Decision {
  return { ...change, action: { type } };
}

export function rest(goal: GoalRecord, until: number | null = null): Decision {
  return { goal, happenings: [], action: { type: 'rest', until } };
}

export function isBusy(session: SessionState): boolean {
  return session.members.some(({ role, busy }) => busy && role !== 'judges') || session.retry !== null;
}

export function isRootBusy(session: SessionState): boolean {
  return session.members.some(({ role, busy }) => busy && role === 'worker');
}

/** The person asked for the prompt that is due, so how the last turn ended does not matter. */
export function isOrdered({ loop: { due } }: GoalRecord): boolean {
  return due?.cause === 'first' || due?.cause === 'resume';
}

export function hasNewTurn(goal: GoalRecord, session: SessionState): boolean {
  return session.turn.id !== goal.loop.handledTurn;
}

export function needsMessages(goal: GoalRecord, session: SessionState): boolean {
  if (!hasNewTurn(goal, session)) return false;
  if (goal.loop.abortOwedSince !== null || goal.reason === 'needs-input') return true;
  return goal.status === 'active' && !isBusy(session) && session.prompt !== 'unanswered';
}

export function newMessages(goal: GoalRecord, { messages }: Observation): Message[] {
  return messages.slice(messages.findIndex(({ id }) => id === goal.loop.handledTurn) + 1);
}

export function personsPrompts(messages: Message[]): Extract<Message, { kind: 'prompt' }>[] {
  return messages.filter((message) => message.kind === 'prompt').filter(({ author }) => author === 'person');
}

export function finalReply(messages: Message[]): string {
  return (
    messages.filter((message) => message.kind === 'step').findLast(({ text }) => text.trim() !== '')?.text ??
    ''
  );
}
