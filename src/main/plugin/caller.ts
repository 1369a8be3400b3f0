import type { Caller } from '../../shared/commands/plugin';
import type { ConnectionInfo } from '../../shared/connection';
import { Refusal } from '../../shared/errors';
import { LOCAL_CONNECTION } from '../../shared/goal';
import type { Services } from '../control/services';
import type { GoalRecord } from '../goals/record';
import type { OpenCode } from '../opencode/api';

const THIS_MACHINE = new Set(['localhost', '127.0.0.1', '[::1]', '0.0.0.0', '[::]']);

export interface OwnServer {
  connectionId: string;
  opencode: OpenCode;
}

/** The session's unfinished goal, or else its latest complete one. */
export function goalOfSession({ goals }: Pick<Services, 'goals'>, sessionId: string): GoalRecord | null {
  const latest = goals.summaries().find((goal) => goal.sessionId === sessionId);
  return latest ? goals.get(latest.id) : null;
}

export function requireUnfinishedGoal(
  services: Pick<Services, 'goals'>,
  sessionId: string,
  remedy: string,
): GoalRecord {
  const goal = goalOfSession(services, sessionId);
  if (goal && goal.status !== 'complete') return goal;
  throw new Refusal(
    'not-found',
    `${goal ? "This session's goal is complete" : 'This session has no goal'}. ${remedy}`,
  );
}

/**
 * The connection to the very process that the plugin runs in. Servers that share a data folder all know the
 * session, but each would run its turns unseen by the others. So no other will do.
 */
export async function requireOwnServer(services: Services, caller: Caller): Promise<OwnServer> {
  const { connections } = services;
  const goal = goalOfSession(services, caller.sessionId);
  const bound = goal && goal.status !== 'complete' ? goal.connectionId : null;
  const candidates = connections
    .list()
    .filter(({ id, remote }) => !remote && (bound === null || id === bound));
  // One that is online needs no search, and the local one may have a server to start.
  for (const { id } of candidates.toSorted((a, b) => rank(a) - rank(b))) {
    const link = await connections.open(id).catch(() => null);
    const url = connections.list().find((connection) => connection.id === id)?.url;
    if (link && url && isSameServer(caller.server, link.opencode, url)) {
      return { connectionId: id, opencode: link.opencode };
    }
  }
  throw new Refusal('unavailable', await howToReopen(services, caller, bound ?? LOCAL_CONNECTION));
}

function rank({ id, health }: ConnectionInfo): number {
  if (health === 'online') return 0;
  return id === LOCAL_CONNECTION ? 2 : 1;
}

function isSameServer(server: Caller['server'], opencode: OpenCode, url: string): boolean {
  if (server.major === 2) return opencode.processId === server.pid;
  if (server.url === null) return false;
  const [own, known] = [new URL(server.url), new URL(url)];
  const sameHost =
    own.hostname === known.hostname || [own, known].every(({ hostname }) => THIS_MACHINE.has(hostname));
  return sameHost && own.port === known.port;
}

async function howToReopen({ connections }: Services, caller: Caller, connectionId: string): Promise<string> {
  const { opencode } = await connections.open(connectionId);
  const found = await opencode.findSession(caller.sessionId);
  if (!found) {
    return 'Goalkeeper is connected to another OpenCode, which lacks this session. Add this one under Connections.';
  }
  const line = await connections.attachCommand(connectionId, {
    sessionId: found.id,
    directory: found.directory,
  });
  return `Goalkeeper cannot drive this OpenCode. Quit it and reopen the session with: ${line}`;
}
