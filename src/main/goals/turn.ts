import { clip } from '../../shared/format';
import type { ProviderError } from '../../shared/session';
import type { Happening, PromptCause } from '../../shared/timeline';
import { newMessages, personsPrompts, type Observation } from './observation';
import { andThen, changed, NO_STREAKS, withLoop, type Change, type GoalRecord } from './record';
import { succeededCalls } from './stall';
import { settle } from './status';
import { park, waitOut } from './trouble';

/** What follows from the way a turn ended, where that needs no review. */

const ERROR_PAUSE_MS = 2_000;

/** Marks the turn as dealt with. A message from the person is a fresh start for the streaks. */
export function closeTurn(goal: GoalRecord, seen: Observation): Change {
  const messages = newMessages(goal, seen);
  const said = personsPrompts(messages);
  const happenings: Happening[] = said.map(({ text }) => ({ type: 'messaged', text: clip(text, 500) }));
  if (messages.some(({ kind }) => kind === 'compaction')) happenings.push({ type: 'compacted' });
  const streaks = said.length > 0 ? NO_STREAKS : goal.loop.streaks;
  return {
    goal: withLoop(goal, { handledTurn: seen.session.turn.id, watched: false, quit: false, streaks }),
    happenings,
  };
}

export function owePrompt(goal: GoalRecord, cause: PromptCause): GoalRecord {
  return withLoop(goal, { due: { cause, approved: cause === 'recover' } });
}

export function afterFailure(goal: GoalRecord, error: ProviderError, seen: Observation): Change {
  const { now } = seen;
  return andThen(closeTurn(goal, seen), (closed) => {
    if (error.kind === 'fatal') return settle(closed, 'provider-error', error.message, now);
    if (error.kind === 'transient') {
      // Work got done since the last wait, so this is a new outage.
      const trouble = succeededCalls(newMessages(goal, seen)).length > 0 ? null : closed.loop.trouble;
      return waitOut(owePrompt(withLoop(closed, { trouble }), 'recover'), error, 'provider-error', now);
    }
    return andThen(strike(closed, error.message, seen), (struck) =>
      struck.status === 'active'
        ? park(struck, now + ERROR_PAUSE_MS, `The turn failed: ${error.message}`, now)
        : changed(struck),
    );
  });
}

export function afterCut(goal: GoalRecord, seen: Observation): Change {
  return andThen(closeTurn(goal, seen), (closed) => {
    const why = goal.loop.quit
      ? 'The turn was cut short when Goalkeeper quit.'
      : 'The turn was cut short when OpenCode stopped.';
    const noted = changed(closed, { type: 'interrupted', why });
    return andThen(noted, (cut) =>
      goal.loop.quit ? changed(owePrompt(cut, 'recover')) : strike(cut, why, seen),
    );
  });
}

function strike(goal: GoalRecord, why: string, { settings, now }: Observation): Change {
  const errors = goal.loop.streaks.errors + 1;
  const struck = withLoop(goal, { streaks: { ...goal.loop.streaks, errors } });
  if (errors < settings.maxConsecutiveErrors) return changed(owePrompt(struck, 'recover'));
  return settle(
    struck,
    'provider-error',
    errors > 1 ? `${errors} turns in a row failed. The last: ${why}` : why,
    now,
  );
}
