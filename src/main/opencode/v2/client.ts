import { parseJson, wrongReply, type Http } from '../common/http';

export type Query = Record<string, string | number | undefined>;

export interface Page<Item> {
  data: Item[];
  cursor: { next?: string | null };
}

interface CallOptions {
  query?: Query;
  body?: object;
  timeoutMs?: number;
}

/** OpenCode 2's routes, all of which are under `/api`. */
export class Client {
  constructor(private readonly http: Http) {}

  /** The whole reply. Undefined where it has no body. */
  async call<T = void>(
    method: string,
    path: string,
    { query = {}, body, timeoutMs }: CallOptions = {},
  ): Promise<T> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) search.set(name, String(value));
    const url = `/api${path}${search.size > 0 ? '?' : ''}${search.toString()}`;
    const { text } = await this.http.request(url, { method, body: body && JSON.stringify(body), timeoutMs });
    const reply = text ? parseJson(text) : undefined;
    if (reply === undefined && (text || method === 'GET')) throw wrongReply(this.http.url);
    return reply as T;
  }

  /** The reply's `data`. */
  async get<T>(path: string, query?: Query): Promise<T> {
    return (await this.call<{ data: T }>('GET', path, { query })).data;
  }

  /** The reply's `data`, for a route that makes something. */
  async create<T>(path: string, body: object): Promise<T> {
    return (await this.call<{ data: T }>('POST', path, { body })).data;
  }
}

export function sessionPath(sessionId: string, ...rest: string[]): string {
  return ['/session', ...[sessionId, ...rest].map(encodeURIComponent)].join('/');
}

export function located(directory: string): Query {
  return { 'location[directory]': directory };
}
