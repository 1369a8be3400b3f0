import { Refusal } from '../../shared/errors';
import { withCheckpoints } from '../goals/files/checkpoints';
import { operationOf } from '../goals/files/operation';
import { keepMessage } from '../goals/commands';
import { heard } from '../goals/turn/instructions';
import { spentBudget } from '../goals/record/ledger';
import { isBetweenTries } from '../goals/metric/standing';
import { hasTurnRunning } from '../goals/turn/observation';
import { whyQueued } from '../goals/queue';
import {
  changed,
  modelChoiceOf,
  isSameChoice,
  refOf,
  owesRemaking,
  type GoalRecord,
} from '../goals/record/record';
import { dueOf, enter, phaseOf, revised, stageOf, withAftermath } from '../goals/record/transitions';
import type { Link } from '../opencode/link';
import { sleep } from '../system/clock';
import type { LoopParts } from './look';
import { queueOf } from './queue';
import { workspaceOf } from '../files/workspace';

const ARRIVAL_CHECKS = 50;
const START_CHECKS = 10;
const ARRIVAL_CHECK_MS = 100;

/**
 * Sends a person's message, or keeps it for the next round where the agent may not run now or would not read it.
 * It resolves only once the session shows the message, so that no round can overtake it. No look may run meanwhile.
 */
export async function deliverMessage(parts: LoopParts, id: string, text: string): Promise<void> {
  const { goals, connections, clock } = parts;
  const link = await connections.open(goals.record(id).connectionId);
  const { opencode } = link;
  const ref = refOf(goals.record(id));
  const [session, hasFolder] = await Promise.all([
    opencode.read(ref, null),
    link.folderExists(ref.directory),
  ]);
  const ids = opencode.newPromptIds();
  if (session && !hasTurnRunning(session) && session.turn.id === goals.record(id).files.turnId)
    await notePersonsEdits(parts, id, link);

  const goal = goals.record(id);
  // It may have completed while the message waited.
  revised(goal);
  if (!session || !hasFolder || session.requests.length > 0 || mustWait(parts, goal)) {
    goals.command(goal, (latest, moment) => keepMessage(latest, ids.messageId, text, moment));
    return;
  }
  // The session's choice counts only where the goal has yet to follow it.
  const choice =
    session.choice && !isSameChoice(session.choice, goal.cursor.seenChoice)
      ? session.choice
      : modelChoiceOf(goal);
  // From here on the agent may write, so no operation on the files may begin.
  goals.commitOrHold(changed(asAnswering(goal)));
  await opencode.send(ref, { ids, text, choice, author: 'person' });
  for (let i = 0; i < ARRIVAL_CHECKS; i++) {
    const read = await opencode.read(ref, ids.messageId);
    // A look would take a turn that has yet to begin for one that has ended.
    const isAboutToRun = read?.prompt === 'unanswered' && !hasTurnRunning(read) && i < START_CHECKS;
    if (read?.prompt !== 'missing' && !isAboutToRun) {
      goals.commitOrHold(heard(goals.record(id), ids.messageId, text, clock.now()));
      return;
    }
    await sleep(clock, ARRIVAL_CHECK_MS);
  }
  throw new Refusal(
    'unavailable',
    'OpenCode took the message but does not show it. Look at the session before you send it again.',
  );
}

function asAnswering(goal: GoalRecord): GoalRecord {
  const stage = stageOf(goal);
  if (stage.kind === 'queued') return enter(goal, { kind: 'answering', hold: null, due: stage.due });
  const isAtRest = goal.state.status === 'stopped' && stage.kind !== 'answering';
  return isAtRest ? withAftermath(goal, { kind: 'answering', hold: null }) : goal;
}

function mustWait(parts: LoopParts, goal: GoalRecord): boolean {
  const { goals, clock } = parts;
  const hasPlace = phaseOf(goal) !== null && stageOf(goal).kind !== 'queued';
  return (
    !goal.progress.prepared ||
    goal.ledger.counted === null ||
    Boolean(dueOf(goal)?.fresh) ||
    stageOf(goal).kind === 'aborting' ||
    operationOf(goal) !== null ||
    owesRemaking(goal) ||
    goals.whyUnsaved(goal.id) !== null ||
    spentBudget(goal, goals.dailyBudget(goal), clock.now()) !== null ||
    (!hasPlace && whyQueued(goal, queueOf(parts)) !== null)
  );
}

/** Done before the agent can touch the files, so that the two are never mixed up. */
async function notePersonsEdits(
  { goals, files, prover, clock }: LoopParts,
  id: string,
  link: Link,
): Promise<void> {
  await files.upgrade(goals.record(id), link).catch(() => null);
  const goal = goals.record(id);
  const { history, holder } = goal.files;
  if (!history || operationOf(goal) || (holder !== 'person' && !isBetweenTries(goal))) return;
  // The loop takes the next checkpoint, and reports a failure of git then.
  const shift = { by: 'person', writes: null, round: goal.progress.rounds, at: clock.now() } as const;
  const taken = await prover.checkpoints.take(workspaceOf(goal, link), history, shift).catch(() => null);
  if (taken && !operationOf(goals.record(id)))
    goals.commitOrHold(changed(withCheckpoints(goals.record(id), taken.checkpoints)));
}
