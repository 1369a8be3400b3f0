import type { SessionState } from '../../shared/session';
import { isBusy, needsMessages, type Observation } from '../goals/observation';
import { refOf } from '../goals/record';
import type { Link } from '../opencode/link';
import { syncObjectiveFile } from './objective-file';
import { dailyBudget, type Pass } from './pass';

/** The judges see only the end of a round, and a round with this many steps has made progress. */
const TRANSCRIPT_MESSAGES = 200;

export interface Gone {
  gone: string;
}

/** Reads the session's present state. A failed read throws: it is never taken for a quiet session. */
export async function observe(pass: Pass, link: Link, earlier?: Observation): Promise<Observation | Gone> {
  const startedAt = pass.parts.clock.awakeMs();
  const session = await readSession(pass, link, earlier !== undefined);
  pass.memory.readMs = pass.parts.clock.awakeMs() - startedAt;
  if ('gone' in session) return session;

  const { opencode } = link;
  const sameTurn = earlier && earlier.session.turn.id === session.turn.id && earlier.messages.length > 0;
  const { goal } = pass;
  const wanted = !sameTurn && needsMessages(goal, session);
  const read = wanted
    ? await opencode.transcript(refOf(goal), goal.loop.evidenceAfter, TRANSCRIPT_MESSAGES)
    : [];
  const model = session.driver?.model;
  const catalog = model && model !== goal.model ? await pass.catalog(link) : null;

  const { parts, memory } = pass;
  if (pass.goal.status === 'active') syncObjectiveFile(parts, pass.goal);
  memory.members = new Set(session.members.filter(({ role }) => role === 'subagents').map(({ id }) => id));
  return {
    now: parts.clock.now(),
    session,
    messages: sameTurn ? earlier.messages : read,
    stillForMs: stillFor(pass, session),
    sinceSendMs: parts.clock.awakeMs() - memory.sentAt,
    modelPriced: catalog?.models.find(({ name }) => name === model)?.priced ?? null,
    ...opencode.traits,
    installation: parts.settings.installation,
    settings: parts.settings.get(),
    daily: dailyBudget(parts, pass.goal),
  };
}

async function readSession(pass: Pass, link: Link, folderKnown: boolean): Promise<SessionState | Gone> {
  const { goal } = pass;
  const folderGone = async (): Promise<Gone | null> =>
    (await link.folderExists(goal.directory))
      ? null
      : { gone: `The folder ${goal.directory} no longer exists.` };
  let session: SessionState | null;
  try {
    session = await link.opencode.read(refOf(goal), goal.loop.send?.messageId ?? null);
  } catch (error) {
    const gone = await folderGone();
    if (gone) return gone;
    throw error;
  }
  if (!session) return { gone: 'The session was deleted in OpenCode.' };
  const aboutToAct = !folderKnown && goal.status === 'active' && !isBusy(session);
  return (aboutToAct && (await folderGone())) || session;
}

function stillFor({ memory, parts }: Pass, { turn, members, requests, retry }: SessionState): number {
  const workers = members.filter(({ role }) => role !== 'judges');
  const look = JSON.stringify([turn.id, turn.state, workers, requests.length, retry?.at]);
  const awake = parts.clock.awakeMs();
  if (look !== memory.stillness.look) memory.stillness = { look, since: awake };
  return awake - memory.stillness.since;
}
