import { z } from 'zod';
import { startGoalSchema } from '../../shared/commands/goals';
import type { GoalToolCall } from '../../shared/commands/plugin';
import { parseInput, Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';
import { objectiveSchema } from '../../shared/goal';
import { LIMITS } from '../../shared/limits';
import { checkSchema } from '../../shared/proof';
import { startGoal } from '../control/handlers/start';
import type { Services } from '../control/services';
import { clear, pause, requireRevision } from '../goals/commands';
import { changed, withLoop, type Change, type Claim, type GoalRecord } from '../goals/record';
import { requirePersonsTurn, requireRootSession } from './authority';
import { goalOfSession, requireOwnServer, requireUnfinishedGoal } from './caller';
import { statusForModel } from './wording';

const CLAIM_CHARS = 4_000;

const onlyThese = {
  error: (issue: z.core.$ZodRawIssue): string | undefined =>
    issue.code === 'unrecognized_keys'
      ? `Refused: ${issue.keys.join(', ')} cannot be given. Only the user sets limits and checks, in Goalkeeper.`
      : undefined,
};

const createSchema = z.strictObject(
  {
    objective: objectiveSchema,
    checks: z.array(checkSchema.shape.command).max(LIMITS.checksPerGoal).nullish(),
  },
  onlyThese,
);

const updateSchema = z.strictObject(
  {
    action: z.enum(['complete', 'blocked', 'edit', 'pause', 'resume', 'clear']),
    revision: z.coerce.number('Give the revision that get_goal returns.'),
    text: z.string().nullish(),
  },
  onlyThese,
);

/** Carries out a model's tool call as far as it has the authority, and returns what to tell it. */
export function runGoalTool(services: Services, call: GoalToolCall): Promise<string> | string {
  if (call.tool === 'create_goal') return createGoal(services, call);
  if (call.tool === 'update_goal') return updateGoal(services, call);
  const goal = goalOfSession(services, call.sessionId);
  return goal ? statusForModel(goal) : 'This session has no goal.';
}

async function createGoal(services: Services, call: GoalToolCall): Promise<string> {
  const { objective, checks } = parseInput(createSchema, call.input);
  const { connectionId, opencode } = await requireOwnServer(services, call);
  const session = await requireRootSession(opencode, call.sessionId);
  await requirePersonsTurn(opencode, session, call.messageId);

  const input = parseInput(startGoalSchema, { connectionId, ...session, objective });
  const goal = await startGoal(services, input, { proposedChecks: checks ?? [] });
  const proposed =
    goal.proposedChecks.length > 0 ? ' Its checks run once the user approves them in Goalkeeper.' : '';
  return `Created goal ${goal.id}.${proposed} Tell the user, and end your turn: Goalkeeper then sends round 1.`;
}

async function updateGoal(services: Services, call: GoalToolCall): Promise<string> {
  const { goals, clock } = services;
  const { action, revision, text } = parseInput(updateSchema, call.input);
  const { opencode } = await requireOwnServer(services, call);
  const session = await requireRootSession(opencode, call.sessionId);
  const isClaim = action === 'complete' || action === 'blocked';
  if (!isClaim) await requirePersonsTurn(opencode, session, call.messageId);

  const goal = requireUnfinishedGoal(services, call.sessionId, 'There is nothing to update.');
  requireRevision(goal, revision);
  if (isClaim) {
    goals.commit(claim(goal, { kind: action, text: text?.trim() ?? '' }, call.messageId));
    return 'Your claim is noted, and is judged when this turn ends. Wrap up now: say what is done, what you verified and what remains.';
  }
  if (action === 'edit') {
    const edited = await services.execute('editGoal', { id: goal.id, revision, objective: text ?? '' });
    return `The objective is changed. The goal is at revision ${edited.revision}.`;
  }
  if (action === 'resume') {
    await services.execute('resumeGoal', { id: goal.id, revision });
    return 'The goal is active. Tell the user, and end your turn: Goalkeeper then sends the next round.';
  }
  goals.commit(
    sparingTheTurn(action === 'pause' ? pause(goal, 'user', clock.now()) : clear(goal, clock.now())),
  );
  return `The goal is ${action === 'pause' ? 'paused' : 'cleared'}. Do no more work on it. Tell the user, and end your turn.`;
}

function claim(goal: GoalRecord, { kind, text }: Claim, messageId: string): Change {
  if (goal.status !== 'active')
    throw new Refusal('conflict', `The goal is ${goal.status}, so it takes no claim.`);
  if (text === '') {
    throw new Refusal(
      'invalid',
      `Put ${kind === 'complete' ? 'the evidence' : 'what is missing'} in "text".`,
    );
  }
  return changed(withLoop(goal, { claim: { kind, text: clip(text, CLAIM_CHARS), messageId } }));
}

/** The running turn is the person's own, and aborting it would cut off the answer to their request. */
function sparingTheTurn(stop: Change): Change {
  return { ...stop, goal: withLoop(stop.goal, { abortOwedSince: null }) };
}
