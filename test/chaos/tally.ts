/** Judges a run from what reached the model. Nothing here trusts Goalkeeper's own records. */

const LABEL = /\[Goalkeeper round (\d+)(, continued)?\]/g;
/** What the 2.x service tells the model when it resumes a cut turn by itself. */
const RESTART_NOTICE = /The server restarted while/g;

/** One request of the working agent. */
export interface Sighting {
  messages: { role: string; text: string }[];
  /** An earlier request of the same session was still being answered. */
  overlapped: boolean;
  /** How often its OpenCode had been killed by then. */
  serverKills: number;
  /** The model answered it with the last reply of a round, and OpenCode was still there to take it. */
  finished: boolean;
}

export interface Round {
  /** Prompts with this round's label. */
  prompts: number;
  /** Prompts and notices that go on with it after a crash. */
  continuations: number;
}

/** The rounds in one conversation, and the one that it ends in. */
export function readRounds(messages: Sighting['messages']) {
  const rounds = new Map<number, Round>();
  const roundOf = (number: number) =>
    rounds.get(number) ?? rounds.set(number, { prompts: 0, continuations: 0 }).get(number)!;
  let current = 0;
  let opens = false;
  for (const { role, text } of messages) {
    if (role !== 'user') {
      opens = false;
      continue;
    }
    for (const [, number, continued] of text.matchAll(LABEL)) {
      current = Number(number);
      roundOf(current)[continued ? 'continuations' : 'prompts']++;
      opens = !continued;
    }
    for (const _ of text.matchAll(RESTART_NOTICE)) {
      roundOf(current).continuations++;
      opens = false;
    }
  }
  return { rounds, current, opens };
}

export interface GoalHistory {
  sightings: Sighting[];
  /** How often its OpenCode had been killed before the goal was asked for. */
  serverKillsBefore: number;
  /** The rounds that Goalkeeper charged, and whether it called the goal complete. */
  rounds: number;
  complete: boolean;
}

/** The rounds that were doubled or lost, each with the first sign of it. */
export function tally({ sightings, serverKillsBefore, rounds: charged, complete }: GoalHistory) {
  const doubled = new Map<number, string>();
  const lost = new Map<number, string>();
  const note = (faults: Map<number, string>, round: number, why: string) =>
    faults.has(round) || faults.set(round, why);
  const opened = new Set<number>();
  const prompted = new Set<number>();
  const finished = new Set<number>();
  /** The kills so far when a round was last seen. Only later ones can have cut the next round. */
  const killsAt = new Map([[0, serverKillsBefore]]);

  for (const sighting of sightings) {
    const { rounds, current, opens } = readRounds(sighting.messages);
    for (const [number, { prompts }] of rounds) {
      if (prompts > 0) prompted.add(number);
      if (prompts > 1) note(doubled, number, 'its prompt is in the conversation twice');
    }
    if (opens && opened.has(current)) note(doubled, current, 'its prompt was put to the model twice');
    if (opens) opened.add(current);
    if (sighting.overlapped) note(doubled, current, 'two turns ran at once');
    const cuts = sighting.serverKills - (killsAt.get(current - 1) ?? serverKillsBefore);
    if ((rounds.get(current)?.continuations ?? 0) > cuts)
      note(doubled, current, 'it was continued more often than OpenCode was killed');
    if (current > 1 && !finished.has(current - 1))
      note(lost, current - 1, 'the next round came before the model had finished it');
    if (sighting.finished) finished.add(current);
    killsAt.set(current, sighting.serverKills);
  }

  for (let round = 1; complete && round <= charged; round++) {
    if (!prompted.has(round)) note(lost, round, 'it was charged, but its prompt never reached the model');
    if (!finished.has(round)) note(lost, round, 'it was charged, but the model never finished it');
  }
  for (const round of prompted)
    if (complete && round > charged) note(doubled, round, 'it reached the model without being counted');
  return { doubled, lost, rounds: prompted.size };
}
