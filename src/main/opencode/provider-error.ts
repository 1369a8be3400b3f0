import { clip, oneLine } from '../../shared/format';
import type { ProviderError } from '../../shared/session';

/** What either version of OpenCode tells of a failed model call. */
export interface ProviderFailure {
  message: string;
  /** OpenCode's name for the error. */
  type?: string;
  status?: number;
  headers?: Record<string, string>;
  body?: string;
  retryAfterMs?: number;
  /** OpenCode thought it worth another try. */
  retryable?: boolean;
  /** When it failed. Delays count from here, so every read gives the same reset time. */
  at: number;
}

const MAX_TEXT_CHARS = 4_000;
const USAGE_LIMIT = /usage.?limit|(hourly|daily|weekly|monthly|session) limit|limit (will )?resets?/i;
const BILLING =
  /insufficient.?(quota|balance|credits?|funds)|credit balance|spend(ing)? limit|payment required|billing.?(error|hard)/i;
const HOPELESS =
  /ProviderAuthError|provider\.(auth|no-route)|(model|agent).?not.?found|unknown (model|agent)|(invalid|incorrect).{0,3}api.?key|api.?key (is )?(not valid|missing)/i;
const PASSING =
  /rate.?limit|too.?many.?requests|overloaded|at capacity|resource.?exhausted|provider\.(internal|transport|quota|timeout)|service.?unavailable|try again (later|in)/i;
const NETWORK =
  /\bE(CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE|(NET|HOST)UNREACH)\b|network|socket|fetch failed|(unable to|cannot) connect|connection.?(error|reset|refused|closed|lost)|timed.?out|timeout/i;

export function classifyProviderError(failure: ProviderFailure): ProviderError {
  const message = failure.message.slice(0, MAX_TEXT_CHARS);
  const text = [failure.type, message, failure.body?.slice(0, MAX_TEXT_CHARS)].join('\n');
  const kind = kindOf(failure, text);
  return {
    kind,
    message: safeMessage(message) || 'The provider gave no reason.',
    retryAt: kind === 'transient' ? resetTime(failure, text) : null,
  };
}

function kindOf({ status = 0, retryable }: ProviderFailure, text: string): ProviderError['kind'] {
  // Providers send both of these as 400, 402, 403 or 429, so the words count before the status.
  if (USAGE_LIMIT.test(text)) return 'transient';
  if (BILLING.test(text)) return 'fatal';
  if (status === 408 || status === 429 || status >= 500) return 'transient';
  if (status === 401 || HOPELESS.test(text)) return 'fatal';
  if (PASSING.test(text)) return 'transient';
  if (status >= 402 && status <= 404) return 'fatal';
  return retryable || (status < 400 && NETWORK.test(text)) ? 'transient' : 'other';
}

function resetTime({ at, retryAfterMs, headers = {} }: ProviderFailure, text: string): number | null {
  const header = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  // Each limit has its own reset header, and only those that are used up matter.
  const spent = [...header]
    .filter(([name]) => /ratelimit.*reset/.test(name))
    .filter(([name]) => (header.get(name.replace('reset', 'remaining')) ?? '0') === '0')
    .filter(([name]) => (header.get(name.replace('reset', 'status')) ?? 'rejected') === 'rejected')
    .map(([, value]) => timeFrom(value, at) || 0);
  // The body comes first: a usage limit of hours can come with a gateway's retry-after of seconds.
  const candidates = [
    timeFrom(
      /"(?:resets?_at|resets_in_seconds|retry_after|retryDelay)"\s*:\s*"?([^",}]+)/.exec(text)?.[1],
      at,
    ),
    at + (retryAfterMs ?? Number(header.get('retry-after-ms'))),
    timeFrom(header.get('retry-after'), at),
    Math.max(...spent),
    timeFrom(/(?:try again|retry|resets?) (?:in|after) ((?:\d[\d.]* ?[a-z]+,? ?){1,4})/i.exec(text)?.[1], at),
  ];
  const time = candidates.find((candidate) => Number.isFinite(candidate) && candidate > at);
  return time === undefined ? null : Math.ceil(time);
}

const UNIT_MS: Record<string, number> = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads seconds to wait, a Unix time in seconds or milliseconds, a date, or a span such as `6m30s`. Else NaN. */
function timeFrom(value: string | undefined, now: number): number {
  if (value === undefined) return NaN;
  const number = Number(value);
  if (number > 1e12) return number;
  if (number > 1e9) return number * 1000;
  if (!Number.isNaN(number)) return now + number * 1000;
  if (value.includes(':')) return Date.parse(value);
  const spans = [...value.toLowerCase().matchAll(/([\d.]+) ?(ms|mil|s|m|h|d)/g)];
  return spans.reduce((time, [, count, unit = '']) => time + Number(count) * (UNIT_MS[unit] ?? 0), now);
}

/** One short line without anything that looks like a key. Providers quote the key that they refuse. */
export function safeMessage(text: string): string {
  const redacted = oneLine(text.slice(0, MAX_TEXT_CHARS))
    .replace(/\b(Bearer|Basic) (?=\S*[\d=])[\w.~+/=-]{8,}/g, '$1 [hidden]')
    .replace(/(:\/\/)[^\s/@]+@/g, '$1[hidden]@')
    .replace(/((?:key|token|secret|password)(?: provided)?["']? ?[=:] ?["']?)[\w.*~+/=-]{8,}/gi, '$1[hidden]')
    .replace(
      /\b(?:sk|gsk|xai|hf|gh[opsu]|github_pat)[-_][\w*-]{8,}|\b(?:AIza|AKIA|eyJ)[\w.-]{12,}/g,
      '[hidden]',
    )
    .replace(/\b(?=[a-z]*\d)[a-z\d]{32,}\b/gi, '[hidden]');
  return clip(redacted, 500);
}
