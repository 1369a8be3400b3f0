import type { Message } from '@opencode-ai/sdk/v2/client';
import { expect, test } from 'vitest';
import { Witness } from './witness';

/** These orders of events last a few milliseconds on a real server, too short to aim at. */
const message = (id: string, role: string, created: number) =>
  ({ sessionID: 's', id, role, time: { created } }) as Message;
const open = { state: 'open', id: 'reply' } as const;

function inMidTurn() {
  const witness = new Witness();
  witness.sawMessage(message('reply', 'assistant', 2), '/project');
  witness.sawBusy('s');
  return witness;
}

test('a turn that goes idle between two steps was stopped, though an old message is announced again', async () => {
  const witness = inMidTurn();
  witness.sawIdle('s');
  witness.sawMessage(message('prompt', 'user', 1), '/project');
  expect((await witness.amend('s', open)).state).toBe('stopped');
});

test('a reload or an error that is announced after the idle changes the ending', async () => {
  const [reloaded, failed] = [inMidTurn(), inMidTurn()];
  const endings = [reloaded, failed].map((witness) => {
    witness.sawIdle('s');
    return witness.amend('s', open);
  });
  reloaded.sawDisposal('/project');
  failed.sawError('s', { kind: 'other', cause: 'unknown', message: 'Broken.', retryAt: null });
  expect((await Promise.all(endings)).map(({ state }) => state)).toEqual(['open', 'failed']);
});

test('a reload of another folder does not undo a stop', async () => {
  const witness = inMidTurn();
  const stopped = { state: 'stopped', id: 'reply' } as const;
  witness.sawIdle('s');
  witness.sawDisposal('/elsewhere');
  expect(await witness.amend('s', stopped)).toEqual(stopped);
});

test('a prompt that arrives as a turn ends is not taken for stopped', async () => {
  const witness = inMidTurn();
  witness.sawMessage(message('late', 'user', 3), '/project');
  witness.sawIdle('s');
  expect((await witness.amend('s', { state: 'open', id: 'late' })).state).toBe('open');
});

test('a reply winds down behind a queued prompt, but not after the stream was lost', async () => {
  const witness = inMidTurn();
  witness.sawMessage(message('queued', 'user', 3), '/project');
  witness.sawIdle('s');
  expect(witness.isWindingDown('s', 'reply')).toBe(true);
  witness.lostTrack();
  expect(witness.isWindingDown('s', 'reply')).toBe(false);
});
