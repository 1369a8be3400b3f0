import type { Verdict } from '../../../shared/proof';

const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const HAN = /\p{sc=Han}/gu;
const LATIN = /\p{sc=Latin}/gu;
const OTHERS = [
  'Hangul',
  'Cyrillic',
  'Greek',
  'Arabic',
  'Hebrew',
  'Thai',
  'Lao',
  'Khmer',
  'Myanmar',
  'Tibetan',
  'Devanagari',
  'Bengali',
  'Gurmukhi',
  'Gujarati',
  'Oriya',
  'Tamil',
  'Telugu',
  'Kannada',
  'Malayalam',
  'Sinhala',
  'Georgian',
  'Armenian',
  'Ethiopic',
].map((script) => new RegExp(`\\p{sc=${script}}`, 'gu'));

/** Small models drift into other languages. Their verdict stands, but words the person may not read are dropped. */
export function inKnownScripts(verdict: Verdict, known: string): Verdict {
  const { next, ...rest } = verdict;
  return {
    ...rest,
    note: isForeign(verdict.note, known) ? '' : verdict.note,
    ...(next !== undefined && !isForeign(next, known) && { next }),
  };
}

function isForeign(words: string, known: string): boolean {
  const knows = (script: RegExp): boolean => known.search(script) >= 0;
  // One letter is a symbol, such as π.
  const uses = (script: RegExp): boolean => (words.match(script)?.length ?? 0) > 1;
  const used = [KANA, HAN, ...OTHERS].filter(uses);
  // Paths and commands are in Latin letters in any language, so these count only where they stand alone.
  if (used.length === 0) return uses(LATIN) && !knows(LATIN);
  return used.some((script) => !knows(script) && !(script === HAN && knows(KANA)));
}
