import type { SessionInfo } from '../../../shared/catalog';
import type { SessionRef } from '../../../shared/session';
import type { OpenCode } from '../api';
import { ask } from '../common/ask';
import { streamEvents } from '../common/event-stream';
import { messageAfter, transcriptOf } from '../common/history';
import { unlessMissing, type Http } from '../common/http';
import { isSessionId, modelRef, newPromptIds } from '../common/identifiers';
import { isJudge, withOwnership } from '../common/metadata';
import { recent } from '../common/recent';
import { SharedReads } from '../common/shared-reads';
import { createRemoteShell } from '../common/remote-shell';
import { readCatalog } from './catalog';
import { Client, sessionPath } from './client';
import { EventTranslator } from './events';
import { JudgesV2 } from './judges';
import { pagerOf, toMessage } from './messages';
import { Reader } from './reader';
import { allowDirectories, answer } from './requests';
import { runInShell } from './shell';
import { abort, send } from './turn-control';
import type { Session } from './types';

const MAX_LISTED_SESSIONS = 200;

export function createV2(http: Http, version: string, processId: number | null): OpenCode {
  const client = new Client(http);
  const reader = new Reader(client);
  const judges = new JudgesV2(client, http);
  const unsent = recent<true>();
  const catalogs = new SharedReads((directory) => readCatalog(client, directory));
  return {
    version,
    processId,
    // The background service resumes cut turns as it starts, and no route tells it from a plain server.
    traits: { cutTurnGraceMs: 3_000, mayRunElsewhere: false },
    shell: createRemoteShell((script, signal) => runInShell(client, script, signal)),

    subscribe(listener, signal) {
      const events = new EventTranslator();
      const onEvent = (raw: object): void => {
        const event = events.translate(raw);
        if (event) listener(event);
      };
      return streamEvents(http, {
        path: '/api/event',
        signal,
        onEvent,
        onGap: () => listener({ type: 'connected' }),
      });
    },

    catalog: (directory) => catalogs.get(directory),
    async listSessions(directory) {
      const query = { directory, parentID: 'null', limit: MAX_LISTED_SESSIONS };
      const sessions = await client.get<Session[]>('/session', query);
      return sessions.filter(({ metadata, time }) => !isJudge(metadata) && !time.archived).map(toSessionInfo);
    },
    async findSession(sessionId) {
      const found = isSessionId(sessionId)
        ? await unlessMissing(client.get<Session>(sessionPath(sessionId)))
        : null;
      return found && { ...toSessionInfo(found), parentId: found.parentID ?? null };
    },
    async createSession(directory, title, { agent, model, variant }) {
      const body = { location: { directory }, title, agent, model: modelRef(model, variant) };
      return toRef(await client.create<Session>('/session', body));
    },
    async forkSession({ sessionId }, through) {
      const before = through === null ? undefined : await messageAfter(pagerOf(client, sessionId), through);
      return toRef(await client.create<Session>(sessionPath(sessionId, 'fork'), { before }));
    },

    read: (session, promptId) => reader.read(session, promptId),
    transcript: ({ sessionId }, after, limit) =>
      transcriptOf(reader.pager(sessionId), toMessage, after, limit),
    // 2.x keeps no list of things to do.
    todos: () => Promise.resolve([]),

    newPromptIds() {
      const ids = newPromptIds();
      unsent.set(ids.messageId, true);
      return ids;
    },
    send: (session, prompt) => send(client, reader, session, prompt, unsent.delete(prompt.ids.messageId)),
    abort: (session) => abort(client, reader, session),
    answer: (_session, request, given) => answer(client, request, given),
    allowDirectories: ({ sessionId }, directories) => allowDirectories(client, sessionId, directories),
    async writeOwnership({ sessionId }, ownership) {
      const { metadata } = await client.get<Session>(sessionPath(sessionId));
      await client.call('PATCH', sessionPath(sessionId), {
        body: { metadata: withOwnership(metadata, ownership) },
      });
    },
    async clearNativeGoal({ sessionId }) {
      await client.call('POST', sessionPath(sessionId, 'command'), { body: { name: 'goal', text: 'clear' } });
    },

    openJudge: (setup) => judges.open(setup),
    ask: (request, signal) => ask(judges, request, signal),
    discard: (session) => judges.discard(session),
  };
}

function toSessionInfo({ id, title = '', location, time }: Session): SessionInfo {
  return { id, title, directory: location.directory, updatedAt: time.updated };
}

function toRef({ id, location }: Session): SessionRef {
  return { sessionId: id, directory: location.directory };
}
