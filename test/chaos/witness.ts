import { EventEmitter } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { AUDITOR_ROLE } from '../../src/main/proof/roles';
import type { ModelRequest, Script } from '../../src/sample/scripted-model';
import { readRounds, type Sighting } from './tally';

export const ROUNDS_PER_GOAL = 4;
export const CHECK = `sleep 0.1 && test -f round-${ROUNDS_PER_GOAL}.txt`;
export const MOMENTS = ['turn-begins', 'turn-ends', 'audit-ends'] as const;

const THINKING_MS = 150;

/** The scripted model: each round is one command and one reply, and every request is kept as evidence. */
export class Witness {
  readonly moments = new EventEmitter();
  readonly sightings = new Map<string, Sighting[]>();
  serverKills = 0;
  private readonly answering = new Map<string, ModelRequest>();

  readonly script: Script = (request) =>
    request.system.includes(AUDITOR_ROLE) ? this.audit(request) : this.work(request);

  /** The newest round that the model has finished in a session. */
  finishedRound(sessionId: string) {
    const last = this.sightings.get(sessionId)?.findLast(({ finished }) => finished);
    return last ? readRounds(last.messages).current : 0;
  }

  private async audit({ lastUser }: ModelRequest) {
    await delay(THINKING_MS);
    this.moments.emit('audit-ends');
    const done = lastUser.includes(`Finished round ${ROUNDS_PER_GOAL}.`);
    return JSON.stringify({ verdict: done ? 'complete' : 'continue', note: 'Counted the rounds.' });
  }

  private async work(request: ModelRequest) {
    const { sessionId, messages, afterTool } = request;
    const before = this.answering.get(sessionId);
    const overlapped = before !== undefined && before.answeredAt === null && !before.signal.aborted;
    const sighting = { messages, overlapped, serverKills: this.serverKills, finished: false };
    this.answering.set(sessionId, request);
    this.sightings.set(sessionId, [...(this.sightings.get(sessionId) ?? []), sighting]);

    const { current } = readRounds(messages);
    const commandRan = afterTool && messages.at(-1)?.text.includes(`wrote-${current}`);
    if (!commandRan) this.moments.emit('turn-begins');
    await delay(THINKING_MS);
    if (!commandRan) {
      const shell = `sleep 0.2 && echo wrote-${current} | tee round-${current}.txt`;
      return { text: 'Working on it.', wordDelayMs: 30, calls: [{ shell }] };
    }
    sighting.finished = !request.signal.aborted;
    this.moments.emit('turn-ends');
    return `Finished round ${current}.`;
  }
}
