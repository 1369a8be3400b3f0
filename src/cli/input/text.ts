import { createReadStream } from 'node:fs';
import { homedir } from 'node:os';
import { whyUnreadable } from '../../main/system/unreadable';
import { Refusal } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import { decodeText } from '../../shared/text';

/** No text within the limit takes more: three bytes of UTF-8 for each UTF-16 unit, and a byte order mark. */
const MAX_BYTES = LIMITS.objectiveChars * 3 + 3;

/** The shell leaves `~` alone in `--dir=~/x`, in quotes, and on Windows. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

/** A file's text, or with `-` that of stdin. It stops reading at the limit, so endless input is refused too. */
export async function readText(path: string): Promise<string> {
  const name = path === '-' ? 'the input' : path;
  const tooLong = new Refusal(
    'invalid',
    `The text of ${name} is over ${LIMITS.objectiveChars.toLocaleString('en-US')} characters. Shorten it, or keep it in the project and name the file in the objective.`,
  );
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(expandHome(path))) {
      chunks.push(chunk as Buffer);
      bytes += (chunk as Buffer).length;
      if (bytes > MAX_BYTES) break;
    }
  } catch (error) {
    throw new Refusal('invalid', `Cannot read ${name}: ${whyUnreadable(error)}. Name a text file.`);
  }
  if (bytes > MAX_BYTES) throw tooLong;
  const text = decodeText(Buffer.concat(chunks));
  if (text.length > LIMITS.objectiveChars) throw tooLong;
  return text;
}

/** Text given as an argument, as `-` for stdin, or with --file. */
export async function givenText(
  typed: string | undefined,
  file: string | undefined,
): Promise<string | undefined> {
  if (typed !== undefined && file !== undefined)
    throw new Refusal('invalid', 'Give the text or --file, not both.');
  if (file !== undefined) return readText(file);
  return typed === '-' ? readText('-') : typed;
}
