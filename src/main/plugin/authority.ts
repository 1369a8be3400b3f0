import { Refusal } from '../../shared/errors';
import type { Message, SessionRef } from '../../shared/session';
import type { OpenCode } from '../opencode/api';

const MESSAGES_SEARCHED = 400;

export async function requireRootSession(opencode: OpenCode, sessionId: string): Promise<SessionRef> {
  const session = await opencode.findSession(sessionId);
  if (session && session.parentId === null) return { sessionId, directory: session.directory };
  throw new Refusal(
    'forbidden',
    'A sub-agent cannot create or change a goal. Report to the agent that called you.',
  );
}

/** Decided from what OpenCode has stored, never from what the model says. */
export async function requirePersonsTurn(
  opencode: OpenCode,
  session: SessionRef,
  replyId: string,
): Promise<void> {
  if (isPersonsTurn(await opencode.transcript(session, null, MESSAGES_SEARCHED), replyId)) return;
  throw new Refusal(
    'forbidden',
    'Refused: the user did not start this turn. In an automatic round you can only claim "complete" or "blocked".',
  );
}

/** Whether the reply answers a person. A message that came in after it began lends it no authority. */
export function isPersonsTurn(messages: Message[], replyId: string): boolean {
  const replyIndex = messages.findIndex(({ id }) => id === replyId);
  const prompt = messages.findLast((message, index) => {
    // After a compaction OpenCode prompts by itself, to carry the same turn on.
    const carriesOn = messages[index - 1]?.kind === 'compaction';
    return index < replyIndex && message.kind === 'prompt' && !(message.author === 'opencode' && carriesOn);
  });
  return prompt?.kind === 'prompt' && prompt.author === 'person';
}
