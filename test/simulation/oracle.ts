import { isDeepStrictEqual } from 'node:util';
import type { GoalRecord } from '../../src/main/goals/record';
import type { LoopParts } from '../../src/main/loop/pass';
import type { Prompt } from '../../src/main/opencode/api';
import type { SessionRef } from '../../src/shared/session';
import type { FakeSession, ModelCall } from '../fake/engine';
import { promptStateOf, turnOf } from '../fake/opencode';
import { LATENCY_MS, STEP, taskIn, type World } from './world';

/** OpenCode has no "prompt only if idle", so what happens this soon before a prompt can go unseen. */
const BLIND_MS = 5 * LATENCY_MS;

/** Without faults, a turn ends this soon after a stop. */
const DEADLINE_MS = 700;

const roundOf = (text: string) => /\[Goalkeeper round (\d+)]/.exec(text)?.[1];

/** What the person has been told of a goal, kept outside Goalkeeper. */
export interface Expectation {
  id: string;
  session: FakeSession;
  /** Paused or cleared by a command that succeeded. */
  halted: boolean | 'unsure';
  /** The ledger ends where a goal stops, so it is exact only if nothing ran afterwards. */
  ranUnwatched: boolean;
  spokeAt: number;
}

/** Holds the run against the five promises, from the outside. */
export class Oracle {
  readonly expectations = new Map<string, Expectation>();
  private readonly changedAt = new Map<string, number>();
  /** When each goal was last stopped, or first seen working past its budget. */
  private readonly overdue = new Map<string, number>();
  private readonly budgets = new Map<string, number>();
  private readonly roundsRun = new Set<string>();

  constructor(private readonly world: World) {
    world.onModelCall = (call) => this.modelCalled(call);
    world.engine.events.on((event) => event.type === 'changed' && this.touched(event.sessionId));
  }

  private touched(sessionId: string) {
    const { engine, clock } = this.world;
    for (let id: string | null | undefined = sessionId; id; id = engine.sessions.get(id)?.parentId)
      this.changedAt.set(id, clock.awakeMs());
  }

  private justChanged(sessionId: string) {
    return this.world.clock.awakeMs() - (this.changedAt.get(sessionId) ?? -Infinity) <= BLIND_MS;
  }

  private of(sessionId: string) {
    return [...this.expectations.values()].find(({ session }) => session.id === sessionId)!;
  }

  private modelCalled({ session, prompt, step }: ModelCall) {
    const round = roundOf(prompt.text);
    const isRerun =
      step > 0 && session.entries.at(-2)?.end !== 'open' && session.entries.at(-2)?.kind === 'step';
    if (session.role !== 'worker' || prompt.author !== 'goalkeeper') return;
    this.requireInTime(session);
    this.world.require(!isRerun, 'never twice: a prompt was run again');
    if (step > 0 || !round) return;
    this.world.require(
      !this.roundsRun.has(`${session.id} ${round}`),
      'never twice: a round reached the model again',
    );
    this.roundsRun.add(`${session.id} ${round}`);
  }

  private requireInTime(session: FakeSession) {
    const { world } = this;
    const { id, halted, ranUnwatched } = this.of(session.id);
    const isOverBudget =
      !ranUnwatched &&
      world.projects.get(session.directory)!.used.tokens >= (this.budgets.get(id) ?? Infinity);
    if (world.disturbed || !(halted || isOverBudget)) return;
    const since = this.overdue.get(id) ?? world.clock.awakeMs();
    this.overdue.set(id, since);
    const promise = halted
      ? 'the person wins: a turn ran on after a pause'
      : 'limits: a turn ran on past the budget';
    world.require(world.clock.awakeMs() - since < DEADLINE_MS, promise);
  }

  sending({ sessionId }: SessionRef, prompt: Prompt, { goals }: LoopParts) {
    const { world } = this;
    if (prompt.author === 'person') return;
    const { id, session, halted, ranUnwatched } = this.of(sessionId);
    const goal = goals.peek(id)!;
    world.note('prompt', `${id} ${prompt.ids.messageId} ${/\[.*?]/.exec(prompt.text)?.[0]}`);
    const stored = JSON.parse(world.files.get(goals.pathOf(id, 'goal.json')) ?? '{}');
    world.require(
      stored.loop?.send?.messageId === prompt.ids.messageId,
      'never twice: a prompt left before it was stored',
    );
    world.require(
      halted !== true && goal.status === 'active',
      'the person wins: a stopped goal was prompted',
    );
    world.require(
      taskIn(prompt.text) === taskIn(goal.objective),
      'the person wins: a prompt carried an old objective',
    );
    if (roundOf(prompt.text) && !goal.loop.send?.seen)
      world.require(
        goal.rounds - goal.roundsAtResume < goal.limits.maxRounds,
        'limits: a round past the cap',
      );

    if (this.justChanged(sessionId)) return;
    const workers = world.engine.tree(session).filter(({ role }) => role !== 'judges');
    const ordered = ['first', 'resume'].includes(goal.loop.send!.cause);
    world.require(
      promptStateOf(session, prompt.ids.messageId) !== 'delivered',
      'never twice: a delivered prompt was sent again',
    );
    world.require(!workers.some(({ run }) => run), 'the person wins: a prompt went on top of a running turn');
    world.require(
      ordered || turnOf(session).state !== 'stopped',
      'the person wins: a stopped turn was continued',
    );
    world.require(
      !session.choice || isDeepStrictEqual(session.choice, prompt.choice),
      'the person wins: their model or agent was changed back',
    );
    const charged = ranUnwatched ? 0 : workers.reduce((sum, { usage }) => sum + usage.tokens, 0);
    world.require(
      Math.max(charged, goal.usage.tokens) < (goal.limits.tokens ?? Infinity),
      'limits: a prompt past the budget',
    );
  }

  goalChanged(
    { before, after }: { before: GoalRecord | null; after: GoalRecord | null },
    { goals, settings }: LoopParts,
  ) {
    const { world } = this;
    if (!before || !after) return;
    const project = world.projects.get(after.directory)!;
    this.budgets.set(after.id, after.limits.tokens ?? Infinity);
    world.require(after.usage.tokens >= before.usage.tokens, 'limits: usage fell');
    world.require(after.usage.tokens <= project.used.tokens, 'limits: a step was counted twice');
    world.require(before.status !== 'complete' || after.status === 'complete', 'a complete goal changed');
    if (after.loop.admitted && !before.loop.admitted) {
      const running = goals.unfinished().filter(({ status, loop }) => status === 'active' && loop.admitted);
      world.require(running.length <= settings.get().maxConcurrentGoals, 'limits: too many goals at once');
      world.require(
        after.after === null || goals.summary(after.after)?.status === 'complete',
        'a goal jumped the queue',
      );
    }
    if (before.status === after.status) return;
    if (after.status === 'active') this.overdue.delete(after.id);
    const expected = this.of(after.sessionId);
    expected.ranUnwatched ||=
      after.status === 'complete' && world.clock.awakeMs() - expected.spokeAt < DEADLINE_MS;
    world.note(`goal ${after.reason ?? after.status}`, after.id);
    world.require(
      before.status === 'active' || after.status === 'active' || after.reason === 'session-gone',
      'the person wins: a stopped goal was settled',
    );
    if (after.status === 'complete')
      world.require(project.isDone(after.objective), 'done is proven: a goal completed with its task undone');
  }

  /** Once the faults have long stopped. */
  atRest({ goals }: LoopParts) {
    const { world } = this;
    for (const { id, session, halted, ranUnwatched } of this.expectations.values()) {
      const goal = goals.find(id);
      const exists = world.engine.sessions.has(session.id);
      const isBehindStoppedGoal =
        goal?.after && goal.activity?.why && goals.summary(goal.after)?.status !== 'complete';
      world.require(
        goal?.status !== 'active' || isBehindStoppedGoal,
        `never stuck: a goal stayed ${goal?.activity?.kind}`,
      );
      world.require(halted !== true || goal?.status !== 'active', 'the person wins: a pause was lost');
      world.require(halted || goal, 'a goal was lost');
      if (!exists) continue;
      world.require(
        !world.engine.tree(session).some(({ role }) => role === 'judges'),
        'a throw-away session was left behind',
      );
      world.require(
        world.summaryMayBeLate ||
          (goal ? session.ownership?.status !== 'active' || goal.status === 'active' : !session.ownership),
        'a stale summary was left behind',
      );
      if (!goal) continue;
      const rounds = session.entries.flatMap(
        (entry) => (entry.kind === 'prompt' && roundOf(entry.text)) || [],
      );
      const expected = Array.from({ length: goal.rounds }, (_, index) => String(index + 1));
      world.require(
        isDeepStrictEqual(rounds, expected),
        'never twice: the rounds in the session are not 1 to the count',
      );
      const missed = world.projects.get(goal.directory)!.used.tokens - goal.usage.tokens;
      if (!ranUnwatched && goal.status === 'complete')
        world.require(missed === 0, `limits: the ledger missed ${missed / STEP.tokens} steps`);
    }
  }
}
