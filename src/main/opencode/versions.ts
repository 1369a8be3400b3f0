import coerce from 'semver/functions/coerce';
import { OpenCodeError } from './api';

/** The oldest minor release of each major version whose API has all that Goalkeeper uses. */
const OLDEST_MINOR = { 1: 19, 2: 2 } as const;
export const SUPPORTED_VERSIONS = `1.x from 1.${OLDEST_MINOR[1]}, and 2.x from 2.${OLDEST_MINOR[2]}`;

/** Takes a server's version or the output of `opencode --version`. Null for one that is not supported. */
export function supportedMajor(version: string): 1 | 2 | null {
  const { major, minor = 0 } = coerce(version) ?? {};
  return (major === 1 || major === 2) && minor >= OLDEST_MINOR[major] ? major : null;
}

export function unsupportedVersion(version: string): OpenCodeError {
  return new OpenCodeError(
    'unsupported',
    `OpenCode ${version.slice(0, 40)} is not supported. Goalkeeper works with ${SUPPORTED_VERSIONS}. Update OpenCode with "opencode upgrade", or update Goalkeeper.`,
  );
}
