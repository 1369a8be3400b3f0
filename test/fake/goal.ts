import { createGoal, type NewGoal } from '../../src/main/goals/create';
import type { Observation } from '../../src/main/goals/observation';
import { ownershipOf } from '../../src/main/goals/ownership';
import type { GoalRecord, LoopState } from '../../src/main/goals/record';
import type { Message, SessionState, ToolCall } from '../../src/shared/session';
import { DEFAULT_SETTINGS } from '../../src/shared/settings';
import { NO_USAGE } from '../../src/shared/usage';

export const NOW = new Date(2030, 0, 15, 12).getTime();

export function newGoal(given: Partial<NewGoal> = {}) {
  const driver = { agent: 'build', model: 'fake/worker', variant: null };
  const place = {
    connectionId: 'local',
    sessionId: `ses_${given.id ?? 1}`,
    directory: '/project',
    position: 1,
  };
  const defaults = {
    id: 'goal1',
    objective: 'Mend the parser.',
    unpriced: false,
    driver,
    sessionDriver: null,
  };
  return createGoal({ ...defaults, ...place, ...given }, DEFAULT_SETTINGS, NOW).goal;
}

/** A goal whose first round has been sent. */
export function runningGoal(fields: Partial<GoalRecord> = {}, loop: Partial<LoopState> = {}): GoalRecord {
  const goal = newGoal({ id: fields.id ?? 'goal1' });
  const begun = { admitted: true, baseline: {}, counted: {}, due: null };
  return {
    ...goal,
    rounds: 1,
    activity: { kind: 'working' },
    ...fields,
    loop: { ...goal.loop, ...begun, ...loop },
  };
}

/** By default the goal's session is quiet, and its last turn has finished. */
export function observed(
  goal: GoalRecord,
  session: Partial<SessionState> = {},
  rest: Partial<Observation> = {},
): Observation {
  return {
    now: NOW,
    messages: [],
    stillForMs: 0,
    sinceSendMs: 0,
    modelPriced: null,
    cutTurnGraceMs: 2_000,
    mayRunElsewhere: false,
    installation: 'here',
    settings: DEFAULT_SETTINGS,
    daily: { limit: null, othersCost: 0 },
    session: {
      members: [{ id: goal.sessionId, role: 'worker', busy: false, usage: NO_USAGE }],
      turn: { state: 'finished', id: 'msg_9' },
      ownership: ownershipOf(goal, 'here'),
      retry: null,
      shells: [],
      requests: [],
      driver: null,
      prompt: null,
      nativeGoal: null,
      ...session,
    },
    ...rest,
  };
}

export const personSaid = (id: string, at = NOW): Message => ({
  kind: 'prompt',
  id,
  at,
  author: 'person',
  text: 'Hello.',
});

/** A reply, with one tool call that succeeded if `call` names it. */
export function step(id: string, text = '', call?: string): Message {
  const tools: ToolCall[] = call
    ? [{ tool: 'read', summary: call, fingerprint: call, status: 'succeeded', exitCode: null, output: '' }]
    : [];
  return { kind: 'step', id, at: NOW, agent: 'build', text, tools };
}
