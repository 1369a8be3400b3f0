import { Refusal } from './errors';

const NOT_TEXT = 'The file is not text in UTF-8 or UTF-16. Save it as plain text in UTF-8, and try again.';

/** The text of a file in UTF-8, or in UTF-16 with a byte order mark, as Windows saves it. */
export function decodeText(bytes: Uint8Array): string {
  const mark = bytes.subarray(0, 2).join();
  const encoding = mark === '255,254' ? 'utf-16le' : mark === '254,255' ? 'utf-16be' : 'utf-8';
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal('invalid', NOT_TEXT);
  }
  if (text.includes('\0')) throw new Refusal('invalid', NOT_TEXT);
  return text;
}

/** Without a terminal's codes for colours and the cursor. */
export function withoutColours(text: string): string {
  // oxlint-disable-next-line no-control-regex -- The escape character is what is looked for.
  return text.replace(/\u001B\[[\d;:?]*[A-Za-z]/g, '');
}
