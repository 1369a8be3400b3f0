import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainJson, plainText } from './plain-text';

const pieces = fc.constantFrom(
  '\x1b',
  '[',
  ']',
  '2J',
  '52;c;',
  '\x07',
  '\x9b',
  '\x9d',
  '\r',
  '\b',
  '\x7f',
  '\u202e',
  'é',
  '\n',
);
const texts = fc.array(pieces).map((parts) => parts.join(''));
const CONTROL = /(?![\t\n])[\p{Cc}\u202e]/u;

test('colours, titles and cursor moves go, and the words stay', () => {
  expect(plainText('\x1b[31mred\x1b[0m\x1b]0;a title\x07\tand 日本語\r\nnext\x1b[2J')).toBe(
    'red\tand 日本語\nnext',
  );
});

test('no control character reaches the terminal, and JSON loses nothing', () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(plainText(text)).not.toMatch(CONTROL);
      expect(plainJson(text)).not.toMatch(CONTROL);
      expect(JSON.parse(plainJson(text))).toBe(text);
    }),
    { seed: 1 },
  );
});
