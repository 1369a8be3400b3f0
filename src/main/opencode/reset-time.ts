/** Where providers say when a limit ends: in the body, in headers, or in a sentence. */
export interface ResetHints {
  headers?: Record<string, string>;
  retryAfterMs?: number;
  /** When it failed. Delays count from here, so every read gives the same reset time. */
  at: number;
}

const HOUR_MS = 3_600_000;
const UNIT_MS: Record<string, number> = { ms: 1, mil: 1, s: 1000, m: 60_000, h: HOUR_MS, d: 24 * HOUR_MS };

const IN_BODY =
  /"(?:resets?_at|resets_in_seconds|retry_after|retryDelay|X-RateLimit-Reset)"\s*:\s*"?([^",}]+)/;
const SPAN_IN_WORDS = /(?:try again|retry|resets?) (?:in|after) ((?:\d[\d.]* ?[a-z]+,? ?){1,4})/i;
/** A time with no zone could be hours off, so it does not count. */
const DATE_IN_WORDS =
  /(?:access|again|resets?|until)(?: on| at| after)? (\d{4}-\d\d-\d\d)(?:T| at | )(\d\d:\d\d[\d:.]*) ?(?:UTC|Z|([+-]\d\d:\d\d))/i;
const GOOGLE_DAILY_QUOTA = /"quotaId"\s*:\s*"\w*PerDay|per day.{0,80}googleapis\.com/;

/** `text` is the failure's message and body. Null where they name no time that is still to come. */
export function resetTime({ at, retryAfterMs, headers = {} }: ResetHints, text: string): number | null {
  // Google sends a `retryDelay` of seconds with it all the same.
  if (GOOGLE_DAILY_QUOTA.test(text)) return nextPacificMidnight(at);
  const header = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  // Each limit has its own reset header, and only those that are used up matter.
  const spent = [...header]
    .filter(([name]) => /ratelimit.*reset/.test(name))
    .filter(([name]) => (header.get(name.replace('reset', 'remaining')) ?? '0') === '0')
    .filter(([name]) => (header.get(name.replace('reset', 'status')) ?? 'rejected') === 'rejected')
    .map(([, value]) => timeFrom(value, at) || 0);
  // The body comes first: a usage limit of hours can come with a gateway's retry-after of seconds.
  const candidates = [
    timeFrom(IN_BODY.exec(text)?.[1], at),
    dateIn(text),
    at + (retryAfterMs ?? Number(header.get('retry-after-ms'))),
    timeFrom(header.get('retry-after'), at),
    Math.max(...spent),
    timeFrom(SPAN_IN_WORDS.exec(text)?.[1], at),
  ];
  const time = candidates.find((candidate) => Number.isFinite(candidate) && candidate > at);
  return time === undefined ? null : Math.ceil(time);
}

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

function dateIn(text: string): number {
  const [, day, time, offset = 'Z'] = DATE_IN_WORDS.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${offset}`) : NaN;
}

/** When Google's daily quotas begin anew. It goes hour by hour, since a day there has 23 to 25 of them. */
function nextPacificMidnight(after: number): number {
  const hourThere = new Intl.DateTimeFormat('en-US', {
    timeZone: 'America/Los_Angeles',
    hour: '2-digit',
    hourCycle: 'h23',
  });
  let time = (Math.floor(after / HOUR_MS) + 1) * HOUR_MS;
  while (hourThere.format(time) !== '00') time += HOUR_MS;
  return time;
}
