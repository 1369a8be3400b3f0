import { expect, vi } from 'vitest';
import type { OpenCode } from '../../src/main/opencode/api';
import { MODELS } from '../../src/sample/offline-opencode';
import type { SessionRef } from '../../src/shared/session';

/** A person who talks to OpenCode directly, with no goal in between. */
export function personAt(opencode: OpenCode, agent = 'build') {
  const choice = { agent, model: MODELS.worker, variant: null };
  const send = async (session: SessionRef, text: string) => {
    const ids = opencode.newPromptIds();
    await opencode.send(session, { ids, text, choice, author: 'person' });
    return ids.messageId;
  };
  return {
    newSession: (directory: string) => opencode.createSession(directory, 'A conversation', choice),
    send,
    /** Resolves once the turn has finished, unaborted. */
    async say(session: SessionRef, text: string) {
      const promptId = await send(session, text);
      const finished = { prompt: 'delivered', turn: { state: 'finished' } };
      await vi.waitFor(async () => expect(await opencode.read(session, promptId)).toMatchObject(finished), {
        timeout: 90_000,
        interval: 100,
      });
    },
  };
}
