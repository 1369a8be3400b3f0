import type { Driver, PromptState, SessionMember, SessionRef, SessionState } from '../../../shared/session';
import { OpenCodeError } from '../api';
import { Families, worker, workingIds } from '../common/family';
import { backwards, takeUntil, USUAL_ROUND, type Pager } from '../common/history';
import { unlessMissing } from '../common/http';
import { modelName, variantOf } from '../common/identifiers';
import { ownershipIn } from '../common/metadata';
import { Recent } from '../common/recent';
import { SharedReads } from '../common/shared-reads';
import { safeMessage } from '../provider-error';
import { located, sessionPath, type Client, type Page } from './client';
import { pagerOf } from './messages';
import { liveRequests } from './requests';
import { isDecisive, isPending, retryOf, turnOf } from './turn';
import type { Entry, InboxItem, Reply, Session, ShellInfo } from './types';

const CHILDREN_PAGE = 200;

/** A transcript or a prompt follows a read of a quiet session at once, and need not ask for the same again. */
const JUST_READ_MS = 50;

interface JustRead {
  info: Session;
  inbox: InboxItem[];
  newest: Awaited<ReturnType<Pager<Entry>>>;
}

export class Reader {
  private readonly families = new Families();
  private readonly delivered = new Recent<true>();
  private readonly justRead = new Map<string, JustRead>();
  /** The newest message of each quiet session when it was found to have no `/goal`. Starting one adds a message. */
  private readonly withoutGoalAt = new Recent<string>();
  private readonly activeReads = new SharedReads(() => this.client.get<object>('/session/active'));
  private readonly shellReads = new SharedReads((directory) =>
    unlessMissing(this.client.get<ShellInfo[]>('/shell', located(directory))),
  );

  constructor(private readonly client: Client) {}

  async read({ sessionId, directory }: SessionRef, promptId: string | null): Promise<SessionState | null> {
    // Work moves from a shell to the inbox, and from there to the history. Read in that order, none is missed.
    const [active, inbox, shells] = await Promise.all([
      this.active(),
      unlessMissing(this.inbox(sessionId)),
      this.shells(directory),
    ]);
    const busy = active.has(sessionId);
    const pageSize = busy ? 3 : USUAL_ROUND;
    const [info, newest, descendants] = await Promise.all([
      unlessMissing(this.client.get<Session>(sessionPath(sessionId))),
      unlessMissing(pagerOf(this.client, sessionId)(pageSize, undefined)),
      this.descendants(sessionId, active),
    ]);
    const tail =
      newest &&
      (await unlessMissing(takeUntil(backwards(this.pagerFrom(sessionId, newest), pageSize), isDecisive)));
    if (!info || !newest || !tail || !inbox) return null;
    if (info.location.directory !== directory) return this.read({ sessionId, ...info.location }, promptId);

    const quietAt = busy || inbox.length > 0 ? undefined : newest.newestFirst[0]?.id;
    const family = workingIds(sessionId, descendants);
    const [requests, prompt, driver, nativeGoal] = await Promise.all([
      liveRequests(this.client, directory, new Set([...family].filter((id) => active.has(id)))),
      promptId === null
        ? null
        : this.promptState(sessionId, promptId, [...newest.newestFirst, ...tail], inbox),
      this.driver(info, tail),
      quietAt && quietAt === this.withoutGoalAt.get(sessionId)
        ? null
        : this.nativeGoal({ sessionId, directory }),
    ]);
    this.justRead.delete(sessionId);
    if (quietAt && nativeGoal === null) {
      this.withoutGoalAt.set(sessionId, quietAt);
      this.justRead.set(sessionId, { info, inbox, newest });
      setTimeout(() => this.justRead.delete(sessionId), JUST_READ_MS).unref();
    }
    const retry = busy ? retryOf(tail.at(-1)) : undefined;
    return {
      members: [worker(info, busy), ...descendants],
      retry: retry ? { at: retry.at, message: safeMessage(retry.error.message) } : null,
      // The shell of a tool call that is still running is listed too.
      shells: shells
        .filter(({ metadata: { sessionID = '' } }) => family.has(sessionID) && !active.has(sessionID))
        .map(({ id, command }) => ({ id, command })),
      requests,
      turn: turnOf(tail, inbox, busy),
      driver,
      prompt,
      ownership: ownershipIn(info.metadata),
      nativeGoal,
    };
  }

  pager(sessionId: string): Pager<Entry> {
    return this.pagerFrom(sessionId, this.justRead.get(sessionId)?.newest);
  }

  /** The session and its inbox, for a prompt that is about to change them. */
  async beforePrompt(sessionId: string): Promise<[Session, InboxItem[]]> {
    const known = this.justRead.get(sessionId);
    this.justRead.delete(sessionId);
    return known
      ? [known.info, known.inbox]
      : Promise.all([this.client.get<Session>(sessionPath(sessionId)), this.inbox(sessionId)]);
  }

  async active(): Promise<Set<string>> {
    return new Set(Object.keys(await this.activeReads.get('')));
  }

  inbox(sessionId: string): Promise<InboxItem[]> {
    return this.client.get(sessionPath(sessionId, 'inbox'));
  }

  /** A folder that is gone has none. */
  async shells(directory: string): Promise<ShellInfo[]> {
    return (await this.shellReads.get(directory)) ?? [];
  }

  descendants(sessionId: string, busy: Set<string>): Promise<SessionMember[]> {
    return this.families.descendants(sessionId, { busy, childrenOf: (id) => this.children(id) });
  }

  async inHistory(sessionId: string, messageId: string): Promise<boolean> {
    return (await unlessMissing(this.client.get(sessionPath(sessionId, 'message', messageId)))) !== null;
  }

  private pagerFrom(sessionId: string, newest: JustRead['newest'] | undefined): Pager<Entry> {
    return (limit, cursor) =>
      newest && !cursor ? Promise.resolve(newest) : pagerOf(this.client, sessionId)(limit, cursor);
  }

  private async children(parentID: string): Promise<Session[]> {
    const children = new Map<string, Session>();
    let query: Record<string, string> = { parentID, order: 'asc' };
    for (;;) {
      const page = await this.client.call<Page<Session>>('GET', '/session', {
        query: { ...query, limit: CHILDREN_PAGE },
      });
      for (const child of page.data) children.set(child.id, child);
      if (page.data.length < CHILDREN_PAGE || !page.cursor.next) return [...children.values()];
      query = { cursor: page.cursor.next };
    }
  }

  private async nativeGoal({ sessionId, directory }: SessionRef): Promise<string | null> {
    const request = { query: located(directory), body: { input: { sessionID: sessionId } } };
    try {
      type Reply = { output?: { status: string; objective: string } | null };
      const { output } = await this.client.call<Reply>('POST', '/rpc/opencode.goal/get', request);
      return output?.status === 'active' ? output.objective : null;
    } catch (error) {
      // `/goal` is a plugin, which can be switched off.
      const absent =
        error instanceof OpenCodeError &&
        (error.kind === 'not-found' || error.message.includes('RPC is unavailable'));
      if (absent) return null;
      throw error;
    }
  }

  /** The session's own choice is what its next turn uses. Without one it follows the defaults, as its last reply did. */
  private async driver({ id, agent, model }: Session, tail: Entry[]): Promise<Driver | null> {
    if (!agent || !model) {
      const query = { type: 'assistant', limit: 1 };
      const reply =
        tail.find((entry) => entry.type === 'assistant') ??
        (await this.client.get<Reply[]>(sessionPath(id, 'message'), query))[0];
      agent ??= reply?.agent;
      model ??= reply?.model;
    }
    return agent && model ? { agent, model: modelName(model), variant: variantOf(model) } : null;
  }

  private async promptState(
    sessionId: string,
    id: string,
    tail: Entry[],
    inbox: InboxItem[],
  ): Promise<PromptState> {
    const key = `${sessionId} ${id}`;
    if (this.delivered.has(key)) return 'delivered';
    if (!tail.some((entry) => entry.id === id)) {
      const parked = inbox.find((item) => item.id === id);
      if (parked) return isPending(parked, tail) ? 'unanswered' : 'delivered';
      if (!(await this.inHistory(sessionId, id))) return 'missing';
    }
    this.delivered.set(key, true);
    return 'delivered';
  }
}
