import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { text as textOf } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { messageOf } from '../../../shared/errors';
import { OpenCodeError, type Endpoint } from '../api';
import { isLoopback } from '../hosting/address';
import { safeMessage } from '../provider-error';

const REQUEST_TIMEOUT_MS = 30_000;
/** For a request that waits for a model. It is then made again, so a connection that died in silence is noticed. */
export const LONG_TIMEOUT_MS = 280_000;
/** Below the five seconds after which servers often close an idle connection. */
const IDLE_MS = 4_000;

export interface RequestOptions {
  method?: string;
  /** JSON. */
  body?: string;
  timeoutMs?: number;
}

interface Reply {
  body: Readable;
  headers: IncomingHttpHeaders;
}

export class TimeoutError extends OpenCodeError {
  constructor(url: string, timeoutMs: number) {
    const waited = `${Math.round(timeoutMs / 1000)} s`;
    super('unreachable', `OpenCode at ${url} did not answer for ${waited}. Check that it is running.`);
  }
}

/** HTTP 503, which a server that is still starting answers with. */
export class NotReadyError extends OpenCodeError {
  constructor(message: string) {
    super('unreachable', message);
  }
}

/**
 * Requests to one server: signed, timed, and failing only with an `OpenCodeError`.
 * A round makes about twenty, and `fetch` takes more of the processor for each.
 */
export class Http {
  readonly url: string;
  readonly headers: Record<string, string>;
  private readonly agent: http.Agent;
  /** How long the last GET took, which shows how busy the server is. */
  readMs = 0;

  constructor({ url, username, password }: Endpoint) {
    this.url = url.replace(/\/+$/, '');
    const credentials = Buffer.from(`${username}:${password}`).toString('base64');
    this.headers = {
      // Some proxies refuse a request that has none.
      'user-agent': 'Goalkeeper',
      ...(password !== null && { authorization: `Basic ${credentials}` }),
      // On one machine, compressing a reply only costs both sides time.
      'accept-encoding': isLoopback(url) ? 'identity' : 'gzip',
    };
    this.agent = new (/^https:/i.test(url) ? https : http).Agent({ keepAlive: true, timeout: IDLE_MS });
  }

  /** The whole reply, within the time-out. */
  async request(
    path: string,
    options: RequestOptions = {},
  ): Promise<{ text: string; headers: IncomingHttpHeaders }> {
    const { timeoutMs = REQUEST_TIMEOUT_MS } = options;
    const startedAt = performance.now();
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(new TimeoutError(this.url, timeoutMs)), timeoutMs);
    try {
      const { body, headers } = await this.open(path, stop.signal, options);
      const text = await textOf(body);
      if ((options.method ?? 'GET') === 'GET') this.readMs = performance.now() - startedAt;
      return { text, headers };
    } catch (error) {
      throw this.explain(stop.signal.reason ?? error);
    } finally {
      clearTimeout(timer);
    }
  }

  /** A successful reply whose body is still to be read. The caller times it. */
  async open(path: string, signal: AbortSignal, { method, body }: RequestOptions = {}): Promise<Reply> {
    const { agent } = this;
    const ofBody = body && { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) };
    const headers = { ...this.headers, ...ofBody };
    const request = http.request(this.url + path, { method, headers, agent, signal }).end(body);
    // A later failure ends the body too, which reports it.
    const [response] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [IncomingMessage];
    const { statusCode = 0 } = response;
    const isPacked = response.headers['content-encoding'] === 'gzip';
    const plain = isPacked ? pipeline(response, createGunzip(), () => {}) : response;
    if (statusCode >= 300) throw this.refusal(statusCode, await textOf(plain));
    return { body: plain, headers: response.headers };
  }

  explain(error: unknown): OpenCodeError {
    if (error instanceof OpenCodeError) return error;
    const reason = safeMessage(messageOf(error)) || 'no connection';
    return new OpenCodeError(
      'unreachable',
      `Cannot reach OpenCode at ${this.url} (${reason}). Check the address, and that it is running.`,
    );
  }

  private refusal(status: number, text: string): OpenCodeError {
    const body = parseJson(text) as ErrorBody | undefined;
    if (status === 401) {
      const cause = this.headers.authorization ? 'refused the password' : 'needs a password';
      return new OpenCodeError(
        'unauthorized',
        `OpenCode at ${this.url} ${cause}. Enter the one it was started with in the connection's settings, or set OPENCODE_SERVER_PASSWORD.`,
      );
    }
    const reason = body?.data?.message ?? body?.message ?? body?.name ?? body?._tag;
    // Without OpenCode's own error body this is a proxy speaking, and its 404 says nothing about a session.
    if (typeof reason !== 'string') {
      const message = `The server at ${this.url} answered with HTTP ${status}. Check the address, and that OpenCode is running there.`;
      return status === 503 ? new NotReadyError(message) : new OpenCodeError('unreachable', message);
    }
    const message = `OpenCode answered with HTTP ${status}: ${safeMessage(reason)}`;
    if (status === 503) return new NotReadyError(message);
    return new OpenCodeError(status === 404 ? 'not-found' : 'refused', message);
  }
}

interface ErrorBody {
  name?: unknown;
  _tag?: unknown;
  message?: unknown;
  data?: { message?: unknown };
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function wrongReply(url: string): OpenCodeError {
  const message = `The server at ${url} no longer answers as the same version of OpenCode. Connect to it again.`;
  return new OpenCodeError('unreachable', message);
}

/** Null where the thing asked for does not exist. Every other failure stays one. */
export async function unlessMissing<T>(request: Promise<T>): Promise<T | null> {
  try {
    return await request;
  } catch (error) {
    if (error instanceof OpenCodeError && error.kind === 'not-found') return null;
    throw error;
  }
}
