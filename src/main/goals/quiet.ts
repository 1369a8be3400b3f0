import { clip } from '../../shared/format';
import { act, hasNewTurn, isOrdered, rest, type Decision, type Observation } from './observation';
import { andThen, changed, withLoop, type GoalRecord } from './record';
import { promptWhenReady, sendAgain } from './sending';
import { settle, withActivity } from './status';
import { isWaiting } from './trouble';
import { afterCut, afterFailure, closeTurn, owePrompt } from './turn';

/** A dev server never exits, so the wait for a background shell has an end. */
const SHELL_WAIT_MS = 15 * 60_000;

/** Decides for an active goal whose session runs nothing. */
export function whileQuiet(goal: GoalRecord, seen: Observation): Decision {
  const { session, now } = seen;
  const { turn } = session;
  const { due, send } = goal.loop;
  const isNew = hasNewTurn(goal, session);
  const ordered = isOrdered(goal);

  if (goal.agent === 'plan' && turn.state !== 'empty' && session.prompt !== 'unanswered')
    return act(
      'again',
      settle(goal, 'plan-agent', 'The plan agent cannot change files, so it is not continued.', now),
    );
  if (send && session.prompt === 'unanswered' && !(isNew && !ordered && turn.state === 'failed'))
    return ordered ? promptWhenReady(goal, seen) : sendAgain(goal, send, seen);

  if (isNew && turn.state === 'open') {
    const doubt = whileCutIsInDoubt(goal, seen);
    if (doubt) return doubt;
  }
  if (isNew && !ordered) return afterTurn(due ? withLoop(goal, { due: null, wait: null }) : goal, seen);
  if (due) return promptWhenReady(goal, seen);
  // The history was reverted to a turn that is dealt with, or the prompt was withdrawn.
  return act('again', changed(owePrompt(goal, 'recover')));
}

function whileCutIsInDoubt(goal: GoalRecord, seen: Observation): Decision | null {
  const graceLeftMs = seen.cutTurnGraceMs - seen.stillForMs;
  if (graceLeftMs > 0) return rest(withActivity(goal, { kind: 'working' }), seen.now + graceLeftMs);

  const prompts = seen.messages.filter((message) => message.kind === 'prompt');
  const author = prompts.findLast((prompt) => prompt.author !== 'opencode')?.author;
  const isOurs = author === 'goalkeeper' || (author === undefined && goal.rounds > 0);
  if (!seen.mayRunElsewhere || goal.loop.watched || isOurs) return null;
  const why =
    'This session has an unfinished turn that another OpenCode may be running. Approve once that one has stopped.';
  return rest(
    withActivity(
      goal,
      { kind: 'needs-you', need: 'approval', why },
      `elsewhere:${goal.rounds}:${goal.revision}`,
    ),
  );
}

function afterTurn(goal: GoalRecord, seen: Observation): Decision {
  const { turn } = seen.session;
  if (turn.state === 'failed') return act('again', afterFailure(goal, turn.error, seen));
  if (turn.state === 'open') return act('again', afterCut(goal, seen));
  if (turn.state === 'finished') return reviewWhenReady(goal, seen);
  const cause = turn.state === 'compacted' ? 'compacted' : 'continue';
  return act(
    'again',
    andThen(closeTurn(goal, seen), (closed) => changed(owePrompt(closed, cause))),
  );
}

function reviewWhenReady(goal: GoalRecord, { session, settings, stillForMs, now }: Observation): Decision {
  const { wait, shells } = goal.loop;
  if (wait && isWaiting(wait, now))
    return rest(withActivity(goal, { kind: 'waiting', until: wait.until, why: wait.why }), wait.until);

  const shell = session.shells.find(({ id }) => !shells.ignored.includes(id));
  const since = shells.waitingSince ?? now;
  const until = since + SHELL_WAIT_MS;
  if (shell && isWaiting({ since, until }, now)) {
    const why = `A background command is still running: ${clip(shell.command, 120)}`;
    const waiting = withLoop(goal, { shells: { ...shells, waitingSince: since } });
    return rest(withActivity(waiting, { kind: 'waiting', until, why }), until);
  }
  if (stillForMs < settings.quietMs) {
    const quietAt = now + settings.quietMs - stillForMs;
    return rest(
      withActivity(goal, {
        kind: 'waiting',
        until: quietAt,
        why: 'It leaves a quiet moment for a message from you.',
      }),
      quietAt,
    );
  }
  const ready = withLoop(goal, {
    wait: null,
    watched: false,
    shells: { waitingSince: null, ignored: session.shells.map(({ id }) => id) },
  });
  return act(
    'review',
    changed(withActivity(ready, { kind: goal.checks.length > 0 ? 'checking' : 'auditing' })),
  );
}
