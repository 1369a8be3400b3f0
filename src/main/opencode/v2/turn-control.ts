import { setTimeout as delay } from 'node:timers/promises';
import type { SessionRef } from '../../../shared/session';
import type { Prompt } from '../api';
import { workingIds } from '../common/family';
import { unlessMissing } from '../common/http';
import { modelName, modelRef, variantOf } from '../common/identifiers';
import { authorMetadata, isOurPrompt } from '../common/metadata';
import { located, sessionPath, type Client } from './client';
import type { Reader } from './reader';
import type { InboxItem } from './types';

/** The end of a sub-agent or a shell wakes its parent, which must then be stopped again. */
const MAX_ABORT_PASSES = 5;
const WAKE_LAG_MS = 200;

export async function send(
  client: Client,
  reader: Reader,
  { sessionId }: SessionRef,
  prompt: Prompt,
  isNew: boolean,
): Promise<void> {
  const { ids, text, choice, author, attachments = [] } = prompt;
  const [[session, inbox], delivered] = await Promise.all([
    reader.beforePrompt(sessionId),
    !isNew && reader.inHistory(sessionId, ids.messageId),
  ]);
  // A delivered id would run an empty turn, whose success hides how the real one ended.
  if (delivered) return;
  // A round that an abort or an error left parked would otherwise run together with this one.
  if (author === 'goalkeeper')
    await dropOurPrompts(
      client,
      sessionId,
      inbox.filter(({ id }) => id !== ids.messageId),
    );

  // Agent and model belong to the session here, and each switch shows in its history.
  if (session.agent !== choice.agent) {
    await client.call('POST', sessionPath(sessionId, 'agent'), { body: { agent: choice.agent } });
  }
  if (
    !session.model ||
    modelName(session.model) !== choice.model ||
    variantOf(session.model) !== choice.variant
  ) {
    const model = modelRef(choice.model, choice.variant);
    await client.call('POST', sessionPath(sessionId, 'model'), { body: { model } });
  }
  const files = attachments.map(({ name, url }) => ({ name, uri: url }));
  const body = { id: ids.messageId, text, files, metadata: authorMetadata(author) };
  await client.call('POST', sessionPath(sessionId, 'prompt'), { body });
}

export async function abort(
  client: Client,
  reader: Reader,
  { sessionId, directory }: SessionRef,
): Promise<void> {
  await dropOurPrompts(client, sessionId, (await unlessMissing(reader.inbox(sessionId))) ?? []);
  // The root goes first, or it would take another step on hearing that a sub-agent has failed.
  await interrupt(client, sessionId);
  for (let pass = 0; pass < MAX_ABORT_PASSES; pass++) {
    const [active, allShells] = await Promise.all([reader.active(), reader.shells(directory)]);
    const family = workingIds(sessionId, await reader.descendants(sessionId, active));
    const busy = [...family].filter((id) => active.has(id));
    const shells = allShells.filter(({ metadata }) => family.has(metadata.sessionID ?? ''));
    if (busy.length === 0 && shells.length === 0) return;
    const query = located(directory);
    await Promise.all(
      shells.map(({ id }) => unlessMissing(client.call('DELETE', `/shell/${id}`, { query }))),
    );
    for (const id of busy) await interrupt(client, id);
    await interrupt(client, sessionId);
    await delay(WAKE_LAG_MS);
  }
}

export async function interrupt(client: Client, sessionId: string): Promise<void> {
  await unlessMissing(client.call('POST', sessionPath(sessionId, 'interrupt')));
  // The reply comes before the turn has wound down.
  await unlessMissing(client.call('POST', `/experimental${sessionPath(sessionId, 'wait')}`));
}

async function dropOurPrompts(client: Client, sessionId: string, inbox: InboxItem[]): Promise<void> {
  const ours = inbox.filter(({ type, payload }) => type === 'user' && isOurPrompt(payload.metadata));
  await Promise.all(ours.map(({ id }) => client.call('DELETE', sessionPath(sessionId, 'inbox', id))));
}
