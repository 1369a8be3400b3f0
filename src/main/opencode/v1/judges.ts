import { setTimeout as delay } from 'node:timers/promises';
import type { Message, SessionRef } from '../../../shared/session';
import { NO_USAGE, type Usage } from '../../../shared/usage';
import { OpenCodeError, type AskRequest, type JudgeSetup } from '../api';
import { INTERRUPTED, judgeRules, type Judges, type Reply } from '../common/ask';
import { usageOf } from '../common/family';
import { transcriptOf } from '../common/history';
import { LONG_TIMEOUT_MS, TimeoutError, unlessMissing, type Http } from '../common/http';
import { modelRef } from '../common/identifiers';
import { JUDGE_METADATA, JUDGE_TITLE } from '../common/metadata';
import { readCatalog } from './catalog';
import { at, createClient, dataOf, type Client } from './client';
import { pagerOf, textOf, toMessage, type Entry } from './messages';
import { endingOf, retryOf } from './turn';

/** Our system text is added to an agent's own. This one's is a seventh of the default agent's, and asks for no edits. */
const JUDGE_AGENT = 'explore';

export class JudgesV1 implements Judges {
  readonly retryShowsReply = false;
  private readonly patientClient: Client;

  constructor(
    private readonly client: Client,
    readonly http: Http,
  ) {
    this.patientClient = createClient(http, LONG_TIMEOUT_MS);
  }

  async create(setup: JudgeSetup): Promise<string> {
    const { directory, parentId } = setup;
    const permission = judgeRules(setup).map(([name, pattern, action]) => ({
      permission: name,
      pattern,
      action,
    }));
    const body = {
      parentID: parentId ?? undefined,
      title: JUDGE_TITLE,
      metadata: JUDGE_METADATA,
      permission,
    };
    const { id } = await dataOf(this.client.session.create({ directory, ...body }));
    return id;
  }

  async converse(session: SessionRef, request: AskRequest, signal: AbortSignal): Promise<Reply> {
    let reply: Entry | undefined;
    try {
      reply = await this.prompt(session, request, JUDGE_AGENT, signal);
    } catch (error) {
      // An unknown model and a disabled agent get the same opaque 500.
      if (!(error instanceof OpenCodeError && error.kind === 'refused')) throw error;
      const { models, defaultAgent } = await readCatalog(this.client, request.directory);
      if (!models.some(({ name }) => name === request.model)) {
        const message = `Model not found: ${request.model}. Choose one that OpenCode offers.`;
        return {
          text: '',
          usage: NO_USAGE,
          error: { kind: 'fatal', cause: 'model-missing', message, retryAt: null },
        };
      }
      reply = await this.prompt(session, request, defaultAgent, signal);
    }
    const usage = await this.usage(session);
    const ending = reply?.role === 'assistant' ? endingOf(reply) : null;
    if (reply && ending?.state === 'finished') return { text: textOf(reply.parts), usage, error: null };
    return { text: '', usage, error: ending?.state === 'failed' ? ending.error : INTERRUPTED };
  }

  async retry({ sessionId, directory }: SessionRef): ReturnType<Judges['retry']> {
    return retryOf((await dataOf(this.client.session.status({ directory })))[sessionId]);
  }

  transcript(session: SessionRef, limit: number): Promise<Message[]> {
    return transcriptOf(pagerOf(this.client, session), toMessage, null, limit);
  }

  async usage(session: SessionRef): Promise<Usage> {
    return usageOf(await dataOf(this.client.session.get(at(session))));
  }

  async stop(session: SessionRef): Promise<void> {
    await unlessMissing(this.client.session.abort(at(session)));
  }

  async discard(session: SessionRef): Promise<void> {
    // Deleting a session does not end its model call.
    await this.stop(session);
    await unlessMissing(this.client.session.delete(at(session)));
  }

  private async prompt(
    session: SessionRef,
    { model, system, prompt }: AskRequest,
    agent: string,
    signal: AbortSignal,
  ): Promise<Entry | undefined> {
    signal.throwIfAborted();
    const { providerID, id: modelID } = modelRef(model);
    const body = {
      agent,
      model: { providerID, modelID },
      system,
      parts: [{ type: 'text' as const, text: prompt }],
    };
    try {
      const { info, parts } = await dataOf(this.patientClient.session.prompt({ ...at(session), ...body }));
      return { ...info, parts };
    } catch (error) {
      if (!(error instanceof TimeoutError)) throw error;
    }
    // The turn outlives the request that started it.
    const { directory, sessionId } = session;
    while ((await dataOf(this.client.session.status({ directory })))[sessionId]) {
      await delay(1_000, undefined, { signal });
    }
    return (await pagerOf(this.client, session)(1, undefined)).newestFirst[0];
  }
}
