let compact: Intl.NumberFormat | undefined;

/** `950`, `12.3k`, `1.5M`. */
export function formatTokens(tokens: number): string {
  compact ??= new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 });
  return compact.format(Math.round(tokens)).replace('K', 'k');
}

// Starting Intl would be a fifth of a short command's time.
const grouped = (digits: string): string => digits.replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');

/** `20,000`. */
export function formatCount(count: number): string {
  return grouped(String(count));
}

/** `1 round`, `20,000 changes`. */
export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `$1.20`. An amount that would round to nothing shows as `<$0.01`. */
export function formatCost(cost: number): string {
  if (cost > 0 && cost < 0.005) return '<$0.01';
  return `$${grouped(cost.toFixed(2))}`;
}

/** The two largest units: `45s`, `2m 5s`, `1h 30m`, `2d`. */
export function formatDuration(durationMs: number): string {
  if (durationMs > 0 && durationMs < 999.5) return `${Math.round(durationMs)}ms`;
  const seconds = Math.max(0, Math.round(durationMs / 1000));
  const parts = [
    { count: Math.floor(seconds / 86_400), unit: 'd' },
    { count: Math.floor(seconds / 3600) % 24, unit: 'h' },
    { count: Math.floor(seconds / 60) % 60, unit: 'm' },
    { count: seconds % 60, unit: 's' },
  ];
  const first = parts.findIndex(({ count }) => count > 0);
  if (first < 0) return '0s';
  return parts
    .slice(first, first + 2)
    .filter(({ count }) => count > 0)
    .map(({ count, unit }) => `${count}${unit}`)
    .join(' ');
}

/** Local time: `14:05` on the day of `now`, else `Mar 3, 14:05`, with the year where that differs too. */
export function formatClockTime(time: number, now: number): string {
  const [date, today] = [new Date(time), new Date(now)];
  const clock = date.toLocaleTimeString('en-US', { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
  if (date.toDateString() === today.toDateString()) return clock;
  const year = date.getFullYear() === today.getFullYear() ? undefined : 'numeric';
  return `${date.toLocaleDateString('en-US', { month: 'short', day: 'numeric', year })}, ${clock}`;
}

/** The first `count` UTF-16 units, less half a character at the cut. */
export function headOf(text: string, count: number): string {
  return text.slice(0, Math.max(0, count)).replace(/[\uD800-\uDBFF]$/, '');
}

/** The last `count` UTF-16 units, less half a character at the cut. */
export function tailOf(text: string, count: number): string {
  return count > 0 ? text.slice(-count).replace(/^[\uDC00-\uDFFF]/, '') : '';
}

/** At most `maxChars` long, and ends in an ellipsis where it was cut. */
export function clip(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${headOf(text, maxChars - 1)}…`;
}

export function omissionMarker(omittedChars: number): string {
  return `\n[… ${omittedChars} characters left out …]\n`;
}

/** At most `maxChars` long: the start and, above all, the end, with a marker line between them. */
export function clipMiddle(text: string, maxChars: number, headShare = 0.25): string {
  if (text.length <= maxChars) return text;
  const room = maxChars - omissionMarker(text.length).length;
  if (room <= 0) return clip(text, maxChars);
  const head = headOf(text, Math.floor(room * headShare));
  const tail = tailOf(text, room - head.length);
  return head + omissionMarker(text.length - head.length - tail.length) + tail;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
