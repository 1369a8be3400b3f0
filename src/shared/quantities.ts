import { Refusal } from './errors';
import { clip } from './format';

/** Limits as people type them. A value that could mean two things is refused, never guessed. */

const MULTIPLIERS: Record<string, number> = {
  '': 1,
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  b: 1e9,
  billion: 1e9,
};

const UNITS_MS: [RegExp, number][] = [
  [/^(d|days?)$/, 86_400_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(ms|milliseconds?)$/, 1],
];

interface Reading {
  /** Full-width digits and non-breaking spaces are folded, and letters are in lower case. */
  text: string;
  refuse(cause: string): never;
}

function read(typed: string, examples: string): Reading {
  const refuse = (cause: string): never => {
    throw new Refusal('invalid', `"${clip(typed.trim(), 40)}" ${cause}. Write it like ${examples}.`);
  };
  if (typed.length > 100) refuse('is too long');
  const text = typed.normalize('NFKC').trim().toLowerCase();
  if (text === '') throw new Refusal('invalid', `The value is empty. Write it like ${examples}.`);
  if (/^\$?\s*[-−]/.test(text)) refuse('is negative');
  return { text, refuse };
}

/** Null where `digits` is no number. One comma that cannot separate thousands is a decimal comma. */
function numberOf(digits: string): number | null {
  if (/^(\d+(\.\d+)?|\.\d+)$/.test(digits)) return Number(digits);
  if (/^[1-9]\d{0,2}([,_' ])\d{3}(\1\d{3})*(\.\d+)?$/.test(digits))
    return Number(digits.replace(/[,_' ]/g, ''));
  if (/^[1-9]\d{0,2}(\.\d{3}){2,}$/.test(digits)) return Number(digits.replaceAll('.', ''));
  if (/^\d+,\d{1,2}$/.test(digits)) return Number(digits.replace(',', '.'));
  return null;
}

/** One mark before three digits separates thousands in some countries, and decimals in others. */
function marksThreeDigits(digits: string, mark: '.' | ','): boolean {
  return /^[1-9]\d{0,2}[.,]\d{3}$/.test(digits) && digits.includes(mark);
}

function positive(value: number, reading: Reading): number {
  if (value <= 0) reading.refuse('is not above zero');
  if (value > Number.MAX_SAFE_INTEGER) reading.refuse('is too large');
  return value;
}

function wholeNumber(reading: Reading, what: string): number {
  const [, digits = '', suffix = ''] = /^([\d.,_' ]*\d)\s*([a-z]*)$/.exec(reading.text) ?? [];
  const number = numberOf(digits);
  const multiplier = Object.hasOwn(MULTIPLIERS, suffix) ? MULTIPLIERS[suffix] : undefined;
  if (number === null || multiplier === undefined) return reading.refuse(`is not ${what}`);
  if (marksThreeDigits(digits, suffix === '' ? '.' : ',')) reading.refuse('can be read in two ways');
  const value = Number((number * multiplier).toPrecision(15));
  if (!Number.isInteger(value)) reading.refuse('is not a whole number');
  return value;
}

export function parseTokens(typed: string): number {
  const reading = read(typed, '200k, 200,000 or 1.5M');
  const text = reading.text.replace(/\s*tokens?$/, '');
  return positive(wholeNumber({ ...reading, text }, 'a number of tokens'), reading);
}

export function parseCount(typed: string): number {
  const reading = read(typed, '25 or 1,000');
  return positive(wholeNumber(reading, 'a number'), reading);
}

/** Any number, zero and negative ones too. `examples` go into the message of a refusal. */
export function parseNumber(typed: string, examples: string): number {
  const unsigned = typed.replace(/^\s*[-−+](?=[\d.])/, '');
  const reading = read(unsigned, examples);
  const [digits = '', exponent = '0'] = reading.text.split(/e(?=[-+]?\d{1,2}$)/);
  const number = numberOf(digits) ?? reading.refuse('is not a number');
  return (/^\s*[-−]/.test(typed) ? -1 : 1) * Number((number * 10 ** Number(exponent)).toPrecision(15));
}

/** In US dollars, the currency of OpenCode's prices. */
export function parseCost(typed: string): number {
  const reading = read(typed, '5, $5 or $0.50');
  if (/[€£¥₹₩]|eur|gbp|jpy/.test(reading.text)) reading.refuse('is not in US dollars, as prices are');
  const digits = reading.text.replace(/^(us\$|\$|usd)\s*/, '').replace(/\s*(\$|usd|dollars?)$/, '');
  const number = numberOf(digits) ?? reading.refuse('is not an amount of dollars');
  if (marksThreeDigits(digits, '.')) reading.refuse('can be read in two ways');
  return positive(number, reading);
}

/** In milliseconds. */
export function parseDuration(typed: string): number {
  const reading = read(typed, '90m, 2h or 1h 30m');
  if (/^[\d.,]+$/.test(reading.text)) reading.refuse('has no unit');
  if (/^\d+:\d+$/.test(reading.text)) reading.refuse('could be hours or minutes');
  const parts = [...reading.text.matchAll(/([\d.,]*\d)\s*([a-z]*)[\s,]*(?:and\s+)?/gy)];
  if (parts.map(([whole]) => whole).join('') !== reading.text) reading.refuse('is not a length of time');

  let totalMs = 0;
  let lastUnitMs = Infinity;
  for (const [, digits = '', unit = ''] of parts) {
    if (unit === '') reading.refuse('has a number with no unit');
    const unitMs = UNITS_MS.find(([names]) => names.test(unit))?.[1];
    const number = numberOf(digits);
    if (unitMs === undefined || number === null) return reading.refuse('is not a length of time');
    if (unitMs >= lastUnitMs) reading.refuse('repeats a unit, or has its units out of order');
    totalMs += number * unitMs;
    lastUnitMs = unitMs;
  }
  return positive(Math.round(totalMs), reading);
}

/** A length of time that may be nothing at all. */
export function parseDelay(typed: string): number {
  const [, unit] = /^\s*0+(?:[.,]0+)?\s*([a-z]*)\s*$/.exec(typed.toLowerCase()) ?? [];
  const isZero = unit === '' || UNITS_MS.some(([names]) => unit && names.test(unit));
  return isZero ? 0 : parseDuration(typed);
}

/** An amount for a field that `parseCost` reads back. Unlike `formatCost`, it rounds nothing away. */
export function writeCost(cost: number): string {
  const digits = cost.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 10 });
  // Three decimals could be read as thousands.
  return `$${digits.replace(/^[1-9]\d{0,2}\.\d{3}$/, '$&0')}`;
}
