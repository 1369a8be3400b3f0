import type { Message, SessionRef } from '../../../shared/session';
import type { Usage } from '../../../shared/usage';
import type { AskRequest, JudgeSetup } from '../api';
import { INTERRUPTED, judgeRules, type Judges, type Reply } from '../common/ask';
import { usageOf } from '../common/family';
import { transcriptOf } from '../common/history';
import { LONG_TIMEOUT_MS, TimeoutError, unlessMissing, type Http } from '../common/http';
import { modelRef } from '../common/identifiers';
import { JUDGE_METADATA, JUDGE_TITLE } from '../common/metadata';
import { sessionPath, type Client } from './client';
import { pagerOf, textOf, toMessage } from './messages';
import { retryOf, turnOf } from './turn';
import { interrupt } from './turn-control';
import type { Session } from './types';

/** The route `generate/text` would be quicker, but it reports no usage, and judges count towards a budget. */
export class JudgesV2 implements Judges {
  readonly retryShowsReply = true;

  constructor(
    private readonly client: Client,
    readonly http: Http,
  ) {}

  async create(setup: JudgeSetup): Promise<string> {
    const { directory, parentId, model } = setup;
    const { id } = await this.client.create<Session>('/session', {
      ...(parentId ? { parentID: parentId } : { location: { directory } }),
      title: JUDGE_TITLE,
      metadata: JUDGE_METADATA,
      model: modelRef(model),
      permissions: judgeRules(setup).map(([action, resource, effect]) => ({ action, resource, effect })),
    });
    return id;
  }

  async open(setup: JudgeSetup): Promise<string> {
    const sessionId = await this.create(setup);
    await this.instruct(sessionId, setup.system);
    return sessionId;
  }

  async converse(session: SessionRef, request: AskRequest, signal: AbortSignal): Promise<Reply> {
    const { sessionId } = session;
    if (!request.opened) await this.instruct(sessionId, request.system);
    signal.throwIfAborted();
    await this.client.call('POST', sessionPath(sessionId, 'prompt'), { body: { text: request.prompt } });
    await this.untilIdle(sessionId, signal);

    const [{ newestFirst: tail }, usage] = await Promise.all([
      pagerOf(this.client, sessionId)(2, undefined),
      this.usage(session),
    ]);
    const turn = turnOf(tail, [], false);
    const reply = tail.find((entry) => entry.type === 'assistant');
    if (reply && turn.state === 'finished') return { text: textOf(reply), usage, error: null };
    return { text: '', usage, error: turn.state === 'failed' ? turn.error : INTERRUPTED };
  }

  async retry({ sessionId }: SessionRef): ReturnType<Judges['retry']> {
    return retryOf((await pagerOf(this.client, sessionId)(1, undefined)).newestFirst[0]);
  }

  transcript({ sessionId }: SessionRef, limit: number): Promise<Message[]> {
    return transcriptOf(pagerOf(this.client, sessionId), toMessage, null, limit);
  }

  async usage({ sessionId }: SessionRef): Promise<Usage> {
    return usageOf(await this.client.get<Session>(sessionPath(sessionId)));
  }

  stop({ sessionId }: SessionRef): Promise<void> {
    return interrupt(this.client, sessionId);
  }

  /** Deleting a session ends its model call. */
  async discard({ sessionId }: SessionRef): Promise<void> {
    await unlessMissing(this.client.call('DELETE', sessionPath(sessionId)));
  }

  /** A prompt has no system text here. Instructions that are there before the first step join the system prompt. */
  private async instruct(sessionId: string, system: string): Promise<void> {
    const path = `/experimental${sessionPath(sessionId, 'instructions', 'entries', 'goalkeeper')}`;
    await this.client.call('PUT', path, { body: { value: system } });
  }

  private async untilIdle(sessionId: string, signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted();
      try {
        const path = `/experimental${sessionPath(sessionId, 'wait')}`;
        return await this.client.call('POST', path, { timeoutMs: LONG_TIMEOUT_MS });
      } catch (error) {
        if (!(error instanceof TimeoutError)) throw error;
      }
    }
  }
}
