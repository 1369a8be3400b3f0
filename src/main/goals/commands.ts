import { Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';
import type { Limits } from '../../shared/goal';
import { isVetoing } from '../../shared/review';
import type { Settings } from '../../shared/settings';
import { chooseWorker } from './turn/attempts';
import { actionsOf } from './record/actions';
import type { Claim } from './record/bookkeeping';
import { NO_STREAKS } from './record/defaults';
import { renewCriteria } from './judging/criteria';
import { withHold } from './turn/abort-turn';
import { edit } from './edit';
import { keepForNextRound } from './turn/instructions';
import { spentBudget, spentBudgets, type DailyBudget } from './record/ledger';
import { andThen, changed, update, owesRemaking, type Change, type GoalRecord } from './record/record';
import { inAnswerTo } from './turn/requests';
import { raised } from './record/revision';
import type { Due } from './record/state';
import { failuresToAccept } from './judging/known-failures';
import { toBeJudgedAgain, withSteps } from './judging/steps';
import {
  complete,
  cleared,
  dueOf,
  enter,
  holdOf,
  newDue,
  phaseOf,
  reasonOf,
  revised,
  stageOf,
  statusOf,
  stop,
  withAftermath,
  waitsForMessage,
  withDue,
} from './record/transitions';

/** What a person can do to a goal, beside editing it. */

const CLAIM_CHARS = 4_000;

/** When a command is given, and what is left of the day's budget. */
export interface Moment {
  now: number;
  daily: DailyBudget;
}

function statusWords(goal: GoalRecord): string {
  return statusOf(goal) === 'budgetLimited' ? 'out of budget' : statusOf(goal);
}

/** On a goal that has stopped already, it ends the agent's answer to the person. */
export function pause(goal: GoalRecord, reason: 'user' | 'restart', now: number): Change {
  if (goal.state.status === 'active') return stop(goal, { reason, abort: true }, now);
  if (stageOf(goal).kind === 'answering')
    return changed(withAftermath(revised(goal), { kind: 'aborting', since: now }));
  if (statusOf(goal) === 'paused') return changed(goal);
  throw new Refusal('conflict', `Only an active goal can be paused; this one is ${statusWords(goal)}.`);
}

/** For a stop that the agent makes at the person's request. Aborting would cut off its answer to them. */
export function sparingTheTurn({ goal, events }: Change): Change {
  return { goal: withAftermath(goal, { kind: 'cleaning' }), events };
}

function backInQueue(goal: GoalRecord, due: Due | null): GoalRecord {
  const stage = stageOf(goal);
  const { send } = goal.cursor;
  const reset = update(
    { ...raised(goal), unread: false, notice: null },
    { cursor: { send: send && { ...send, tries: 0 } }, progress: { streaks: NO_STREAKS } },
  );
  // Without checkpoints, nothing shows whether the files are still those that the checks ran on.
  const next = goal.proving.steps?.tree === null ? withSteps(reset, { tree: 'unknown' }) : reset;
  if (owesRemaking(goal)) return enter(next, { kind: 'remaking', due });
  if (stage.kind === 'aborting') return enter(next, { kind: 'aborting', since: stage.since, due });
  if (stage.kind === 'discarding') return enter(next, { ...stage, due });
  return enter(
    next,
    stage.kind === 'answering'
      ? { kind: 'answering', hold: stage.hold, due }
      : { kind: 'queued', why: null, due },
  );
}

/** Active again, with a whole new allowance of rounds, waits and fresh sessions. */
export function reactivate(goal: GoalRecord, due: Due | null): Change {
  const renewed = update(backInQueue(goal, due), {
    progress: { roundsAtResume: goal.progress.rounds },
    obstacles: { trouble: null, outages: [], freshSessions: 0 },
  });
  return changed(renewed, { type: 'resumed' });
}

function requireBudget(goal: GoalRecord, { daily, now }: Moment, verb: string): void {
  const notes = spentBudgets(goal, daily, now).map(({ note }) => note);
  const budgets = notes.length > 1 ? 'those budgets' : 'that budget';
  if (notes.length > 0) throw new Refusal('conflict', `${notes.join(' ')} Change ${budgets} to ${verb}.`);
}

export function resume(goal: GoalRecord, moment: Moment, fresh = false): Change {
  if (goal.state.status === 'active') {
    if (fresh)
      throw new Refusal('conflict', 'The goal is active. Pause it before you move it to a fresh session.');
    return changed(goal);
  }
  revised(goal);
  requireBudget(goal, moment, 'resume');
  const due = newDue(goal.progress.rounds === 0 ? 'first' : 'resume', {
    fresh: fresh ? 'You asked for a fresh session.' : null,
  });
  return reactivate(update(goal, { cursor: { takeOver: reasonOf(goal) === 'other-supervisor' } }), due);
}

/** A complete goal goes on, with its terms, start and history. The feedback is a criterion. */
export function reopen(
  goal: GoalRecord,
  id: string,
  feedback: string,
  moment: Moment,
  limits?: Partial<Limits>,
  settings?: Settings,
): Change {
  if (goal.state.status !== 'complete')
    throw new Refusal(
      'conflict',
      `Only a complete goal can be reopened; this one is ${statusWords(goal)}. Send it a message.`,
    );
  const { objective, criteria } = goal.brief;
  const reopened = update(goal, {
    brief: {
      feedback: [...goal.brief.feedback, feedback],
      criteria: goal.brief.metric ? [] : renewCriteria(criteria, objective, [feedback]),
    },
    // What was said and spent in the session since is not the goal's.
    ledger: { counted: null },
    cursor: { claim: null },
    progress: { note: '' },
    proving: { refuted: null },
  });
  const active = reactivate(keepForNextRound(reopened, id, feedback, moment.now).goal, newDue('resume'));
  const limited = edit(active.goal, { limits }, moment.now, settings);
  requireBudget(limited.goal, moment, 'reopen it');
  return changed(limited.goal, { type: 'reopened', feedback }, ...limited.events);
}

export function finish(goal: GoalRecord, now: number): Change {
  revised(goal);
  const { kind } = stageOf(goal);
  if (goal.state.status === 'active' || kind === 'answering' || kind === 'aborting')
    throw new Refusal('conflict', 'The agent may still be working on this goal. Pause it first.');
  if (kind === 'discarding')
    throw new Refusal('conflict', 'A try is being taken out of its files. Try again in a moment.');
  const noted = update(goal, { progress: { note: 'Marked as done by you.' } });
  return complete(noted, { checks: 'none', tested: false, inspected: false, byPerson: true }, now);
}

export function clear(goal: GoalRecord, now: number): Change {
  return changed(cleared(goal, now));
}

export function approve(goal: GoalRecord): Change {
  if (holdOf(goal)?.kind !== 'approval')
    throw new Refusal('conflict', 'This goal is not waiting for an approval.');
  const due = dueOf(goal);
  const approved = withHold(withDue(revised(goal), due && { ...due, approved: true }), null);
  return changed({ ...update(approved, { cursor: { watched: true } }), unread: false });
}

/** The veto may have been all that stood in the way, so the last turn is judged again before a round is spent. */
export function accept(
  goal: GoalRecord,
  findings: { id: string; path: string }[],
  moment: Moment,
  withFailures = false,
): Change {
  const accepted = [...new Set([...goal.brief.accepted, ...findings.map(({ id }) => id)])];
  const tests = withFailures ? failuresToAccept(goal) : [];
  const knownFailures = goal.brief.knownFailures || tests.length > 0;
  const { review: last, steps } = goal.proving;
  const marked =
    last?.guard.findings.map((finding) => ({ ...finding, accepted: accepted.includes(finding.id) })) ?? [];
  const review = last && { ...last, guard: { ...last.guard, findings: marked } };
  const next = toBeJudgedAgain(
    update(revised(goal), { brief: { accepted, knownFailures }, proving: { review } }),
  );
  const event = {
    type: 'accepted',
    paths: findings.map(({ path }) => path),
    ...(tests.length > 0 && { tests }),
  } as const;

  const reason = reasonOf(goal);
  const stoppedOnVerdict = reason === 'stalled' || reason === 'round-limit' || reason === 'needs-input';
  const wasHeldByThem = tests.length > 0 || (last?.guard.findings.some(isVetoing) && !marked.some(isVetoing));
  const goesOn = stoppedOnVerdict && wasHeldByThem && steps && !spentBudget(goal, moment.daily, moment.now);
  return goesOn
    ? changed(backInQueue(next, newDue('continue')), event, { type: 'resumed' })
    : changed(next, event);
}

export function move(goal: GoalRecord, position: number): Change {
  if (phaseOf(goal)?.kind !== 'queued') throw new Refusal('conflict', 'Only a queued goal can be moved.');
  return changed({ ...revised(goal), position });
}

/** For a message that cannot go to the agent now. A goal that waits for one goes on. */
export function keepMessage(goal: GoalRecord, id: string, text: string, moment: Moment): Change {
  return andThen(keepForNextRound(revised(goal), id, text, moment.now), (kept) =>
    waitsForMessage(kept) && !spentBudget(kept, moment.daily, moment.now)
      ? resume(kept, moment)
      : changed(kept),
  );
}

export function removeInstruction(goal: GoalRecord, id: string): Change {
  const instructions = goal.brief.instructions.filter((instruction) => instruction.id !== id);
  if (instructions.length === goal.brief.instructions.length)
    throw new Refusal('not-found', 'The goal has no such instruction. It may have been removed already.');
  const news = goal.progress.news.filter((item) => item.kind !== 'message' || item.id !== id);
  const removed = update(revised(goal), { brief: { instructions }, progress: { news } });
  return changed(removed, { type: 'edited', fields: ['instructions'] });
}

/** The answer is a standing instruction, and the goal goes on with it. With no text, the question is only dropped. */
export function answerDeferred(
  goal: GoalRecord,
  id: string,
  text: string | null,
  moment: Moment,
  limits?: Partial<Limits>,
  settings?: Settings,
): Change {
  const asked = goal.obstacles.deferred.find((deferred) => deferred.id === id);
  if (!asked)
    throw new Refusal('not-found', 'The goal keeps no such question. It may have been answered already.');
  const rest = update(goal, {
    obstacles: { deferred: goal.obstacles.deferred.filter((other) => other !== asked) },
  });
  if (text === null) return changed(raised(rest));
  const answer = inAnswerTo(asked.text, text);
  if (goal.state.status === 'complete') return reopen(rest, id, answer, moment, limits, settings);
  const told = andThen(edit(rest, { limits }, moment.now, settings), (limited) =>
    keepForNextRound(revised(limited), id, answer, moment.now),
  );
  return andThen(told, (kept) => {
    const spent = spentBudgets(kept, moment.daily, moment.now).map(({ reason }) => reason);
    return actionsOf(kept, spent).offered.includes('resume') ? resume(kept, moment) : changed(kept);
  });
}

/** The agent's word that it is done, or stuck. It is judged when the turn ends, and leaves the revision as it is. */
export function noteClaim(goal: GoalRecord, { kind, text }: Claim, messageId: string): Change {
  if (goal.state.status !== 'active')
    throw new Refusal('conflict', `The goal is ${statusWords(goal)}, so it takes no claim.`);
  if (text === '')
    throw new Refusal(
      'invalid',
      `Put ${kind === 'complete' ? 'the evidence' : 'what is missing'} in "text".`,
    );
  return changed(update(goal, { cursor: { claim: { kind, text: clip(text, CLAIM_CHARS), messageId } } }));
}

/** Leaves the revision to the resume that follows it. */
export function leavePlanAgent(goal: GoalRecord, agent: string, now: number): Change {
  return reasonOf(goal) === 'plan-agent'
    ? chooseWorker(goal, { ...goal.brief.worker, agent }, '', now)
    : changed(goal);
}
