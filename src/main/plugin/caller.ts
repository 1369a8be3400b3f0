import which from 'which';
import type { Caller } from '../../shared/commands/plugin';
import type { ConnectionInfo } from '../../shared/connection';
import { Refusal } from '../../shared/errors';
import { LOCAL_CONNECTION, type Goal } from '../../shared/goal';
import type { Services } from '../control/services';
import type { OpenCode } from '../opencode/api';

const THIS_MACHINE = new Set(['localhost', '127.0.0.1', '[::1]', '0.0.0.0', '[::]']);

export interface OwnServer {
  connectionId: string;
  opencode: OpenCode;
}

/** The session's unfinished goal, or else its latest complete one. */
export function goalOfSession({ goals }: Services, sessionId: string): Goal | null {
  const inSession = (goal: { sessionId: string }): boolean => goal.sessionId === sessionId;
  const found = goals.unfinished().find(inSession) ?? goals.summaries().find(inSession);
  return found ? goals.get(found.id) : null;
}

export function requireUnfinishedGoal(services: Services, sessionId: string, remedy: string): Goal {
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
  const { connections, goals } = services;
  const bound = goals.unfinished().find(({ sessionId }) => sessionId === caller.sessionId)?.connectionId;
  const candidates = bound ? [bound] : likelyConnections(connections.list());
  for (const connectionId of candidates) {
    const link = await connections.open(connectionId).catch(() => null);
    if (
      link &&
      !link.remote &&
      isSameServer(caller.server, link.opencode, connections.info(connectionId).url)
    ) {
      return { connectionId, opencode: link.opencode };
    }
  }
  throw new Refusal('unavailable', await howToReopen(services, caller, bound ?? LOCAL_CONNECTION));
}

/** The local one comes last unless it is online, since opening it may start a server. */
function likelyConnections(all: ConnectionInfo[]): string[] {
  const online = all.filter(({ health }) => health === 'online');
  const nearby = all.filter(
    ({ id, url }) => id !== LOCAL_CONNECTION && url && THIS_MACHINE.has(new URL(url).hostname),
  );
  return [...new Set([...[...online, ...nearby].map(({ id }) => id), LOCAL_CONNECTION])];
}

function isSameServer(server: Caller['server'], opencode: OpenCode, url: string | null): boolean {
  if (server.major === 2) return opencode.processId === server.pid;
  if (server.url === null || url === null) return false;
  const [own, known] = [new URL(server.url), new URL(url)];
  const bothHere = THIS_MACHINE.has(own.hostname) && THIS_MACHINE.has(known.hostname);
  return own.port === known.port && (bothHere || own.hostname === known.hostname);
}

async function howToReopen(
  { connections, env }: Services,
  caller: Caller,
  connectionId: string,
): Promise<string> {
  const { opencode } = await connections.open(connectionId);
  const found = await opencode.findSession(caller.sessionId);
  if (!found) {
    return 'Goalkeeper uses another OpenCode, which lacks this session. Serve this one on a port, and add it as a connection.';
  }
  // The full line is long to copy out of a toast, but a packaged app puts no command on the PATH.
  const line = (await which('goalkeeper', { path: env.PATH, nothrow: true }))
    ? `goalkeeper opencode ${found.id}${connectionId === LOCAL_CONNECTION ? '' : ` --connection ${connectionId}`}`
    : await connections.attachCommand(connectionId, { sessionId: found.id, directory: found.directory });
  return `Goalkeeper cannot drive this OpenCode. Quit it and reopen the session with: ${line}`;
}
