import type { ConnectionInfo, Diagnosis } from '../../shared/connection';
import { messageOf } from '../../shared/errors';
import { LOCAL_CONNECTION } from '../../shared/goal';
import type { Services } from '../control/services';
import { OpenCodeError } from '../opencode/api';
import { plainHttpWarning } from '../opencode/hosting/address';
import { untestedAgainst } from '../opencode/hosting/binaries';
import { chooseBinary } from '../opencode/hosting/choose-binary';
import type { Found } from '../opencode/hosting/source';
import type { Link } from '../opencode/link';
import { ok, problem, warning } from './finding';

const SOURCES: Record<Found['source'], string> = {
  url: 'None is needed: the server was given by its address.',
  service: 'None is needed: your OpenCode service is running.',
  path: 'Your own OpenCode',
  bundled: 'The OpenCode that comes with Goalkeeper',
};

/** The binary, the version and the connection. */
export async function diagnoseServer(
  { connections, env }: Pick<Services, 'connections' | 'env'>,
  connectionId: string,
): Promise<{ link: Link | null; findings: Diagnosis[] }> {
  const byUrl = connections.info(connectionId).source === 'url';
  try {
    const { link, found } = await connections.openNow(connectionId);
    const findings = [
      binaryFinding(found.source, found.managed?.binary),
      versionFinding(found.opencode.version),
      connectionFinding(found, connections.info(connectionId)),
    ];
    return { link, findings };
  } catch (error) {
    const local = connectionId === LOCAL_CONNECTION && !byUrl;
    const unsupported = error instanceof OpenCodeError && error.kind === 'unsupported';
    const findings = [
      local ? await findBinary(env) : binaryFinding('url'),
      unsupported
        ? problem('version', error.message, 'Use OpenCode 1.x or 2.x, or update Goalkeeper.')
        : warning('version', 'Unknown, as there is no connection.', 'Fix the connection first.'),
      problem(
        'connection',
        messageOf(error),
        byUrl
          ? 'Check that the server runs, and that its address and password are right.'
          : 'Check that OpenCode starts in a terminal.',
        byUrl ? null : 'opencode serve',
      ),
    ];
    return { link: null, findings };
  }
}

async function findBinary(env: NodeJS.ProcessEnv): Promise<Diagnosis> {
  try {
    const { source, path } = await chooseBinary(env);
    return binaryFinding(source, path);
  } catch (error) {
    return problem('binary', messageOf(error), 'Install a supported OpenCode from opencode.ai.');
  }
}

function binaryFinding(source: Found['source'], path?: string): Diagnosis {
  return ok('binary', path ? `${SOURCES[source]}: ${path}` : SOURCES[source]);
}

function versionFinding(version: string): Diagnosis {
  const tested = untestedAgainst(version);
  if (!tested) return ok('version', `OpenCode ${version}`);
  const detail = `OpenCode ${version} is older than ${tested}, which Goalkeeper is tested with.`;
  return warning('version', detail, 'Upgrade OpenCode if goals misbehave.', 'opencode upgrade');
}

function connectionFinding({ endpoint }: Found, { remote, passwordStore }: ConnectionInfo): Diagnosis {
  const detail = [
    `Online at ${endpoint.url}.`,
    remote && 'Its folders are on another machine, so checks and git run there.',
    passwordStore === 'keychain' && 'Its password is in the system keychain.',
    passwordStore === 'file' && 'Its password is in a file that only you can read.',
  ]
    .filter(Boolean)
    .join(' ');
  const risk = plainHttpWarning(endpoint);
  return risk ? warning('connection', detail, risk) : ok('connection', detail);
}
