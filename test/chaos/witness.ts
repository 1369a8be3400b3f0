import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { ModelRequest, Script } from '../../src/sample/scripted-model';
import { isJudge, verdict } from '../support/scripting';
import { readRounds, type Sighting } from './tally';

export const ROUNDS_PER_GOAL = 4;
export const CHECK = `sleep 0.1 && test -f round-${ROUNDS_PER_GOAL}.txt`;
export const MOMENTS = ['turn-begins', 'turn-ends', 'audit-ends', 'session-changes'] as const;

/** Every third goal gets nowhere in its first session, so that Goalkeeper moves it to a fresh one for its last round. */
const stalls = (job: number) => job % 3 === 2;
export const sessionsOf = (job: number) => (stalls(job) ? 2 : 1);
export const objectiveOf = (job: number) => `Write one file in each round of job-${job}.`;
export const jobIn = (text: string) => Number(/job-(\d+)/.exec(text)?.[1]);

const THINKING_MS = 150;

/** The scripted model: each round is one command and one reply, and every request is kept as evidence. */
export class Witness {
  readonly moments = new EventEmitter();
  /** By job, since a goal can have several sessions. */
  readonly sightings = new Map<number, (Sighting & { sessionId: string })[]>();
  serverKills = 0;
  private readonly answering = new Map<number, ModelRequest>();

  readonly script: Script = (request) => (isJudge(request) ? this.audit(request) : this.work(request));

  /** The newest round that the model has finished in a job. */
  finishedRound(job: number) {
    const last = this.sightings.get(job)?.findLast(({ finished }) => finished);
    return last ? readRounds(last.messages).current : 0;
  }

  private async audit({ lastUser }: ModelRequest) {
    await delay(THINKING_MS);
    this.moments.emit('audit-ends');
    const round = this.finishedRound(jobIn(lastUser));
    if (stalls(jobIn(lastUser)) && round === ROUNDS_PER_GOAL - 1) this.moments.emit('session-changes');
    return verdict(round >= ROUNDS_PER_GOAL ? 'complete' : 'continue', 'Counted the rounds.');
  }

  private async work(request: ModelRequest) {
    const { sessionId, messages, afterTool } = request;
    const job = jobIn(messages.map(({ text }) => text).join());
    const before = this.answering.get(job);
    const overlapped = before !== undefined && before.answeredAt === null && !before.signal.aborted;
    const sighting = { sessionId, messages, overlapped, serverKills: this.serverKills, finished: false };
    this.answering.set(job, request);
    this.sightings.set(job, [...(this.sightings.get(job) ?? []), sighting]);

    const { current } = readRounds(messages);
    const commandRan = afterTool && messages.at(-1)?.text.includes(`wrote-${current}`);
    if (!commandRan) this.moments.emit('turn-begins');
    await delay(THINKING_MS);
    if (!commandRan && !(stalls(job) && current < ROUNDS_PER_GOAL)) {
      const shell = `sleep 0.2 && echo wrote-${current} | tee round-${current}.txt`;
      return { text: 'Working on it.', wordDelayMs: 30, calls: [{ shell }] };
    }
    sighting.finished = !request.signal.aborted;
    this.moments.emit('turn-ends');
    return `Finished round ${current}.`;
  }
}
