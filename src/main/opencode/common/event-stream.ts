import { createParser } from 'eventsource-parser';
import { LIMITS } from '../../../shared/limits';
import { OpenCodeError } from '../api';
import { parseJson, TimeoutError, type Http } from './http';

export interface StreamOptions {
  path: string;
  signal: AbortSignal;
  onEvent(event: object): void;
  /** An event was too large to read, and was dropped. */
  onGap(): void;
  openTimeoutMs?: number;
  /** The default is more than two heartbeats of either version. */
  silenceMs?: number;
}

/** Reads server-sent JSON events until the stream ends, falls silent or is stopped. */
export async function streamEvents(http: Http, options: StreamOptions): Promise<never> {
  const { signal, openTimeoutMs = 10_000, silenceMs = 40_000 } = options;
  signal.throwIfAborted();
  const stop = new AbortController();
  const cancel = (): void => stop.abort();
  const watch = (ms: number): NodeJS.Timeout =>
    setTimeout(() => stop.abort(new TimeoutError(http.url, ms)), ms);
  signal.addEventListener('abort', cancel);
  let watchdog = watch(openTimeoutMs);
  try {
    const { body } = await http.open(options.path, stop.signal);
    clearTimeout(watchdog);
    watchdog = watch(silenceMs);
    const feed = eventReader(options);
    for await (const chunk of body.setEncoding('utf8')) {
      watchdog.refresh();
      feed(chunk as string);
    }
    throw new OpenCodeError('unreachable', `OpenCode at ${http.url} closed its event stream.`);
  } catch (error) {
    throw signal.aborted ? signal.reason : http.explain(stop.signal.reason ?? error);
  } finally {
    clearTimeout(watchdog);
    signal.removeEventListener('abort', cancel);
    cancel();
  }
}

function eventReader(options: StreamOptions): (chunk: string) => void {
  let skipping = false;
  const parser = createParser({
    maxBufferSize: LIMITS.eventBytes,
    onError: ({ type }) => (skipping ||= type === 'max-buffer-size-exceeded'),
    onEvent({ data }) {
      const event = parseJson(data);
      if (typeof event === 'object' && event !== null) options.onEvent(event);
    },
  });
  return (chunk) => {
    if (!skipping) return parser.feed(chunk);
    // Each event is one line, so the next one starts after the line break.
    const end = chunk.indexOf('\n');
    if (end < 0) return;
    skipping = false;
    parser.reset();
    options.onGap();
    parser.feed(chunk.slice(end + 1));
  };
}
