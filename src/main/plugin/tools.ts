import { z } from 'zod';
import { startGoalSchema } from '../../shared/commands/goals';
import type { GoalToolCall } from '../../shared/commands/plugin';
import { parseInput } from '../../shared/errors';
import { objectiveSchema } from '../../shared/goal';
import { LIMITS } from '../../shared/limits';
import { checkSchema } from '../../shared/proof';
import { startGoal } from '../control/handlers/start';
import type { Services } from '../control/services';
import { clear, noteClaim, pause, sparingTheTurn } from '../goals/commands';
import { requirePersonsTurn, requireRootSession } from './authority';
import { goalOfSession, requireOwnServer, requireUnfinishedGoal } from './caller';
import { statusForModel } from './wording';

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
  const { goals } = services;
  const { action, revision, text } = parseInput(updateSchema, call.input);
  const { opencode } = await requireOwnServer(services, call);
  const session = await requireRootSession(opencode, call.sessionId);
  const isClaim = action === 'complete' || action === 'blocked';
  if (!isClaim) await requirePersonsTurn(opencode, session, call.messageId);

  const goal = requireUnfinishedGoal(services, call.sessionId, 'There is nothing to update.');
  const target = { id: goal.id, revision };
  if (isClaim) {
    goals.command(target, (latest) =>
      noteClaim(latest, { kind: action, text: text?.trim() ?? '' }, call.messageId),
    );
    return 'Your claim is noted, and is judged when this turn ends. Wrap up now: say what is done, what you verified and what remains.';
  }
  if (action === 'edit') {
    const edited = await services.execute('editGoal', { ...target, objective: text ?? '' });
    return `The objective is changed. The goal is at revision ${edited.revision}.`;
  }
  if (action === 'resume') {
    await services.execute('resumeGoal', target);
    return 'The goal is active. Tell the user, and end your turn: Goalkeeper then sends the next round.';
  }
  goals.command(target, (latest, { now }) =>
    sparingTheTurn(action === 'pause' ? pause(latest, 'user', now) : clear(latest, now)),
  );
  return `The goal is ${action === 'pause' ? 'paused' : 'cleared'}. Do no more work on it. Tell the user, and end your turn.`;
}
