import fc from 'fast-check';
import { expect, test } from 'vitest';
import { delimit } from './delimit';
import { clip, clipMiddle, formatClockTime, formatCost, formatDuration, formatTokens } from './format';
import { decodeText } from './text';

const TEXT = 'Größe ändern\r\n日本語 🎯\n';
const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, 'utf16le');

test('a file reads the same in UTF-8, with a byte order mark, and in UTF-16', () => {
  for (const bytes of [Buffer.from(TEXT), Buffer.from(`\uFEFF${TEXT}`), utf16(), utf16().swap16()])
    expect(decodeText(bytes)).toBe(TEXT);
});

test('another encoding, a cut file or a binary one gets a message', () => {
  for (const bytes of [Buffer.from('Größe', 'latin1'), utf16().subarray(0, 5), Buffer.from('ab', 'utf16le')])
    expect(() => decodeText(bytes)).toThrow('Save it as plain text in UTF-8');
});

test('delimited code stays verbatim', () => {
  expect(delimit('reply', 'a < b && <div>')).toBe('<reply>\na < b && <div>\n</reply>');
});

test('no text can close its delimiter', () => {
  const piece = fc.constantFrom(
    '<',
    '</',
    '>',
    'reply',
    'REPLY',
    '</reply>',
    '</reply-2>',
    '-3',
    ' ',
    '\n',
    '\u200B',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const wrapped = delimit('reply', text);
      const name = wrapped.slice(1, wrapped.indexOf('>'));
      expect(wrapped).toBe(`<${name}>\n${text}\n</${name}>`);
      expect(text.replace(/[\s\u200B]/g, '').toLowerCase()).not.toContain(`</${name}>`);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('cut text keeps to its size, and splits no character', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme', maxLength: 150, size: 'max' }),
      fc.integer({ min: 1, max: 120 }),
      (text, max) => {
        for (const cut of [clip(text, max), clipMiddle(text, max)]) {
          expect(cut.length).toBeLessThanOrEqual(max);
          expect(Buffer.from(cut).toString()).toBe(cut);
        }
      },
    ),
    { seed: 1 },
  );
});

test('figures are short', () => {
  expect([950, 12_340, 999_999, 1_500_000].map(formatTokens)).toEqual(['950', '12.3k', '1M', '1.5M']);
  expect([0, 0.001, 1.2, 1234.5].map(formatCost)).toEqual(['$0.00', '<$0.01', '$1.20', '$1,234.50']);
  expect([0, 250, 59_900, 5_400_000, 3_601_000].map(formatDuration)).toEqual([
    '0s',
    '250ms',
    '1m',
    '1h 30m',
    '1h',
  ]);
  const at = (day: number) => new Date(2030, 2, day, 14, 5).getTime();
  expect([formatClockTime(at(3), at(3)), formatClockTime(at(4), at(3))]).toEqual(['14:05', 'Mar 4, 14:05']);
});
