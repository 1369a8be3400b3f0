import { Refusal } from '../../shared/errors';
import { driverOf, refOf, type GoalRecord } from '../goals/record';
import { sleep } from '../system/clock';
import type { LoopParts } from './pass';

const ARRIVAL_CHECKS = 50;
const ARRIVAL_CHECK_MS = 100;

/** Sends a person's message, and resolves only once the session shows it, so that no round can overtake it. */
export async function deliverMessage(
  { connections, clock }: Pick<LoopParts, 'connections' | 'clock'>,
  goal: GoalRecord,
  text: string,
): Promise<void> {
  const { opencode } = await connections.open(goal.connectionId);
  const session = await opencode.read(refOf(goal), null);
  if (!session) throw new Refusal('not-found', "The goal's session was deleted in OpenCode.");
  const ids = opencode.newPromptIds();
  await opencode.send(refOf(goal), { ids, text, driver: session.driver ?? driverOf(goal), author: 'person' });
  for (let i = 0; i < ARRIVAL_CHECKS; i++) {
    if ((await opencode.read(refOf(goal), ids.messageId))?.prompt !== 'missing') return;
    await sleep(clock, ARRIVAL_CHECK_MS);
  }
  throw new Refusal(
    'unavailable',
    'OpenCode took the message but does not show it. Look at the session before you send it again.',
  );
}
