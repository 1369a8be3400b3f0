import { expect, test } from 'vitest';
import { textsOf, type Stage } from './stage';

/** What a session holds besides its turns. It is part of `loopContract`. */
export function sessionContract(stage: Stage) {
  test('ownership is written, replaced and removed', async () => {
    const session = await stage.session();
    const first = {
      id: 'goal',
      sessionId: session.sessionId,
      installation: 'here',
      status: 'active',
      note: '',
    };
    for (const ownership of [first, { ...first, status: 'paused', note: '休憩' }, null]) {
      await stage.opencode.writeOwnership(session, ownership);
      expect((await stage.opencode.read(session, null))!.ownership).toEqual(ownership);
    }
  });

  test('an undo is announced, and shows until it is redone or a prompt makes it final', async () => {
    const session = await stage.session();
    await stage.run(session, stage.script({ text: 'Kept.' }));
    const { id } = await stage.send(session, stage.script({ text: 'Undone.' }));
    await stage.ended(session, id);
    for (const promptId of [id, null, id]) {
      await stage.announced(session, () => stage.harness.undo(session, promptId));
      expect((await stage.opencode.read(session, null))!.undone).toBe(promptId !== null);
    }
    expect((await stage.run(session, stage.script())).undone).toBe(false);
    const texts = textsOf(await stage.opencode.transcript(session, null, 10));
    expect(texts).toContain('Kept.');
    expect(texts).not.toContain('Undone.');
  });

  test('archiving is announced, and the session still takes prompts', async () => {
    const session = await stage.session();
    await stage.run(session, stage.script());
    await stage.announced(session, () => stage.harness.archive(session));
    expect((await stage.opencode.read(session, null))!.archived).toBe(true);
    expect(await stage.run(session, stage.script())).toMatchObject({
      turn: { state: 'finished' },
      archived: true,
    });
  });

  test('a session is found by its id until it is deleted, and then reads as null', async () => {
    const session = await stage.session();
    const { sessionId: id, directory } = session;
    expect(await stage.opencode.findSession(id)).toMatchObject({
      id,
      directory,
      title: 'Contract',
      parentId: null,
    });
    await stage.harness.deleteSession(session);
    expect(await stage.opencode.findSession(id)).toBeNull();
    expect(await stage.opencode.findSession('no such/../thing')).toBeNull();
    expect(await stage.opencode.read(session, stage.opencode.newPromptIds().messageId)).toBeNull();
    await expect(stage.send(session, stage.script())).rejects.toMatchObject({ kind: 'not-found' });
    await expect(stage.opencode.abort(session)).resolves.toBeUndefined();
  });
}
