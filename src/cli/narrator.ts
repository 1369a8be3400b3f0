import type { Execute } from '../shared/commands';
import type { Goal } from '../shared/goal';
import type { Output } from './output';
import { activityLines, entryLines, toolLine } from './views/progress';

/** Reading the session costs OpenCode a request, so tool calls are fetched no more often than this. */
const LIVE_INTERVAL_MS = 2_000;

/** Prints what is new about one goal, each thing once. */
export class Narrator {
  private entriesTold = 0;
  private stage = '';
  private activity = '';
  private toolsTold = new Set<string>();
  private liveAt = performance.now();
  private promptedAt = Date.now();

  constructor(
    private readonly output: Output,
    private readonly id: string,
  ) {}

  async skipPast(execute: Execute): Promise<void> {
    this.entriesTold = (await execute('getTimeline', { id: this.id })).length;
  }

  async tell(execute: Execute, goal: Goal): Promise<void> {
    const stage = [goal.revision, goal.status, goal.rounds, goal.activity?.kind, goal.review?.at].join();
    if (stage !== this.stage) await this.tellTimeline(execute);
    this.stage = stage;

    const activity = JSON.stringify(goal.activity);
    if (activity !== this.activity) this.output.progress(goal, activityLines);
    this.activity = activity;

    if (goal.activity?.kind === 'working' && performance.now() - this.liveAt > LIVE_INTERVAL_MS)
      await this.tellTools(execute);
  }

  private async tellTimeline(execute: Execute): Promise<void> {
    const entries = await execute('getTimeline', { id: this.id });
    for (const entry of entries.slice(this.entriesTold)) {
      if (entry.type === 'prompted') this.promptedAt = entry.at;
      this.output.progress(entry, entryLines);
    }
    this.entriesTold = entries.length;
  }

  private async tellTools(execute: Execute): Promise<void> {
    this.liveAt = performance.now();
    // Only a nicety. An outage shows in the goal's own state.
    const messages = await execute('getLive', { id: this.id }).catch(() => null);
    if (!messages) return;
    const calls = messages.flatMap((message) =>
      message.kind === 'step' && message.at >= this.promptedAt
        ? message.tools.map((call, index) => ({ call, key: `${message.id} ${index}` }))
        : [],
    );
    const known = calls.filter(({ call }) => call.summary !== '' || call.status !== 'running');
    for (const { call, key } of known) if (!this.toolsTold.has(key)) this.output.progress(call, toolLine);
    this.toolsTold = new Set(known.map(({ key }) => key));
  }
}
