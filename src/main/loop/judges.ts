import type { Catalog } from '../../shared/catalog';
import type { SessionMember } from '../../shared/session';
import { count, spentBudget } from '../goals/ledger';
import { refOf } from '../goals/record';
import type { AskRequest, AskResult } from '../opencode/api';
import type { Link } from '../opencode/link';
import type { Judge } from '../proof/prover';
import { sleep } from '../system/clock';
import { dailyBudget, Superseded, type Pass } from './pass';

const BUDGET_WATCH_MS = 500;

/** The judges of one review, and what they used. */
export class Bench {
  readonly used: SessionMember[] = [];

  constructor(
    private readonly pass: Pass,
    private readonly link: Link,
    private readonly catalog: Catalog,
  ) {}

  judge(model: string): Judge {
    const contextTokens = this.catalog.models.find(({ name }) => name === model)?.contextTokens ?? null;
    return {
      model,
      contextTokens,
      ask: async (question) => {
        const { directory, sessionId } = this.pass.goal;
        const result = await this.ask({ ...question, model, directory, parentId: sessionId });
        this.used.push({ id: result.sessionId, role: 'judges', busy: false, model, usage: result.usage });
        return result;
      },
    };
  }

  /** A judge with tools takes many steps, so its spending is watched while it works. */
  private async ask(request: AskRequest): Promise<AskResult> {
    const { pass, link } = this;
    const { limits } = pass.goal;
    const limited = (limits.tokens ?? limits.cost ?? dailyBudget(pass.parts, pass.goal).limit) !== null;
    if (request.tools === 'none' || !limited) return link.opencode.ask(request, pass.signal);

    const over = new AbortController();
    const signal = AbortSignal.any([pass.signal, over.signal]);
    // The next look counts what the judge used, and stops the goal.
    const stop = (): void => over.abort(new Superseded());
    this.untilBudgetSpent(signal).then(stop, stop);
    try {
      return await link.opencode.ask(request, signal);
    } catch (error) {
      throw signal.aborted ? new Superseded() : error;
    } finally {
      stop();
    }
  }

  private async untilBudgetSpent(signal: AbortSignal): Promise<void> {
    const { pass, link } = this;
    const { clock } = pass.parts;
    for (;;) {
      await sleep(clock, BUDGET_WATCH_MS, signal);
      const session = await link.opencode.read(refOf(pass.goal), null).catch(() => null);
      const goal = session ? count(pass.metered, session.members, clock.now()) : pass.metered;
      if (spentBudget(goal, dailyBudget(pass.parts, pass.goal), clock.now())) return;
    }
  }
}
