import { clip } from '../../shared/format';
import type { Review } from '../../shared/proof';
import { standingClaim } from './claim';
import { finalReply, newMessages, personsPrompts, type Observation } from './observation';
import { andThen, changed, withLoop, type Change, type GoalRecord } from './record';
import { measureProgress, STALL_ROUNDS } from './stall';
import { settle, withNote } from './status';
import { park } from './trouble';
import { closeTurn, owePrompt } from './turn';
import { failedChecks, weigh, type Findings } from './verdict';

const DEFAULT_WAIT_SECONDS = 300;
const LONGEST_WAIT_SECONDS = 3_600;
const TIMELINE_OUTPUT_CHARS = 2_000;
const TIMELINE_FILES = 20;

/** Settles the goal, parks it or owes the next round, once the finished turn has been reviewed. */
export function conclude(goal: GoalRecord, findings: Findings, seen: Observation): Change {
  const reply = finalReply(seen.messages);
  const weighed = weigh(findings, standingClaim(goal.loop, seen.messages));
  const review: Review = { at: seen.now, round: goal.rounds, ...findings, ...weighed };
  const fromPerson = personsPrompts(newMessages(goal, seen)).length > 0;

  return andThen(closeTurn(goal, seen), (closed) => {
    const scored = score({ ...withNote(closed, review.note), review }, review, fromPerson, seen);
    const noted = changed(scored, {
      type: 'reviewed',
      review: abridge(review),
      reply: clip(reply, TIMELINE_OUTPUT_CHARS),
    });
    return andThen(noted, (reviewed) => follow(reviewed, review, seen));
  });
}

function score(goal: GoalRecord, review: Review, fromPerson: boolean, seen: Observation): GoalRecord {
  const { streaks, blockedOn, refuted } = goal.loop;
  const { progressed, ...remembered } = measureProgress(goal.loop, review.guard.state, seen.messages);
  const isBlocked = review.verdict === 'blocked';
  // An auditor words the same obstacle anew each time. The agent's own claim has to stay the same.
  const condition = isBlocked && !review.audit ? review.note.trim().toLowerCase() : null;
  const blocked = isBlocked ? (condition === blockedOn ? streaks.blocked : 0) + 1 : 0;
  const stalled = progressed || fromPerson ? 0 : streaks.stalled + (review.verdict === 'wait' ? 0 : 1);
  return withLoop(goal, {
    ...remembered,
    streaks: { errors: 0, blocked, stalled },
    blockedOn: condition,
    refuted: review.verification && review.verdict !== 'complete' ? review.verification : refuted,
    trouble: null,
  });
}

function follow(goal: GoalRecord, review: Review, { settings, now }: Observation): Change {
  const { blocked, stalled } = goal.loop.streaks;
  if (review.verdict === 'complete') {
    const proof = review.checks.length > 0 ? 'checks' : review.verification ? 'inspected' : 'self-report';
    return settle({ ...withLoop(goal, { seenCalls: [], seenStates: [] }), proof }, null, review.note, now);
  }
  if (review.verdict === 'wait') {
    const seconds = Math.min(
      Math.max(review.audit?.waitSeconds ?? DEFAULT_WAIT_SECONDS, 1),
      LONGEST_WAIT_SECONDS,
    );
    return park(
      owePrompt(goal, 'waited'),
      now + seconds * 1_000,
      review.note || 'Waiting for work that takes time.',
      now,
    );
  }
  if (
    review.verdict === 'blocked' &&
    (blocked >= settings.blockedAfterConsecutiveRounds || stalled >= STALL_ROUNDS)
  )
    return settle(goal, 'needs-input', review.note, now);
  if (stalled >= STALL_ROUNDS) {
    const checksPass = review.checks.length > 0 && failedChecks(review).length === 0;
    return settle(goal, 'stalled', checksPass ? `All checks pass. ${review.note}` : review.note, now);
  }
  return changed(owePrompt(goal, 'continue'));
}

/** The goal holds the latest review whole. The timeline holds one for each round, so it holds less. */
function abridge(review: Review): Review {
  return {
    ...review,
    checks: review.checks.map((check) => ({ ...check, output: check.output.slice(-TIMELINE_OUTPUT_CHARS) })),
    guard: { ...review.guard, changedFiles: review.guard.changedFiles.slice(0, TIMELINE_FILES) },
  };
}
