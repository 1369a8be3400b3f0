import { OpenCodeError, type Endpoint, type OpenCode } from './api';
import { Http, parseJson, TimeoutError, unlessMissing } from './common/http';
import { SUPPORTED_VERSIONS, supportedMajor, unsupportedVersion } from './versions';

interface Identity {
  version: string;
  pid?: number;
}

/** Asks a server for its version, and returns the matching implementation. It opens no stream. */
export async function connect(endpoint: Endpoint): Promise<OpenCode> {
  const http = new Http(endpoint);
  const server =
    (await identify(http, '/global/health').catch((error: unknown) => explainPlainHttp(http.url, error))) ??
    (await identify(http, '/api/info'));
  if (server === null) {
    throw new OpenCodeError(
      'unsupported',
      `The server at ${http.url} does not answer like OpenCode. Check the address. Goalkeeper works with ${SUPPORTED_VERSIONS}.`,
    );
  }
  const { version, pid = null } = server;
  // Loaded on demand: most people have one version, and the app starts without either.
  switch (supportedMajor(version)) {
    case 1:
      return (await import('./v1/adapter')).createV1(http, version);
    case 2:
      return (await import('./v2/adapter')).createV2(http, version, pid);
    case null:
      throw unsupportedVersion(version);
  }
}

/** What a TLS library makes of a reply in plain HTTP. */
const NOT_TLS = /wrong.version.number|packet.length.too.long/i;

function explainPlainHttp(url: string, error: unknown): never {
  if (!(error instanceof OpenCodeError) || !NOT_TLS.test(error.message)) throw error;
  throw new OpenCodeError(
    'unreachable',
    `The server at ${url} does not speak HTTPS. Try ${url.replace('https:', 'http:')}.`,
  );
}

/** Each version answers the other's path with its web page, so the body decides and not the status. */
async function identify(http: Http, path: string): Promise<Identity | null> {
  const reply = await unlessMissing(
    // While 1.x starts, it accepts connections that it never answers. A second one gets through.
    http.request(path, { timeoutMs: 2_000 }).catch((error: unknown) => {
      if (error instanceof TimeoutError) return http.request(path, { timeoutMs: 10_000 });
      throw error;
    }),
  );
  const body = parseJson(reply?.text ?? '') as Identity | null | undefined;
  return typeof body?.version === 'string' ? body : null;
}
