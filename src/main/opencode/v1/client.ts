import { createOpencodeClient, type OpencodeClient } from '@opencode-ai/sdk/v2/client';
import type { SessionRef } from '../../../shared/session';
import { wrongReply, type Http } from '../common/http';

export type Client = OpencodeClient;

/** The SDK, with our time-outs and errors under it. */
export function createClient(http: Http, timeoutMs?: number): Client {
  const baseUrl = 'http://opencode';
  const send = async (request: Request): Promise<Response> => {
    const body = request.body ? await request.text() : undefined;
    const { text, headers } = await http.request(request.url.slice(baseUrl.length), {
      method: request.method,
      body,
      timeoutMs,
    });
    if (text && !headers['content-type']?.includes('json')) throw wrongReply(http.url);
    return new Response(text, { headers: headers as Record<string, string> });
  };
  return createOpencodeClient({ baseUrl, fetch: send as typeof fetch, parseAs: 'json', throwOnError: true });
}

/** The client throws on every failure, which the SDK's types cannot know. */
export async function dataOf<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}

/** Status, requests and aborts belong to a directory. With the wrong one, a working session reads as idle. */
export function at({ sessionId, directory }: SessionRef): { sessionID: string; directory: string } {
  return { sessionID: sessionId, directory };
}
