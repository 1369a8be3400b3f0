import { parse, type ParseError } from 'jsonc-parser';

const MAX_REPLY_CHARS = 200_000;
const MAX_DEPTH = 20;

/** The outermost JSON objects in a model's reply, whatever is around them. None if the reply is cut off. */
export function jsonObjectsIn(reply: string): unknown[] {
  if (reply.length > MAX_REPLY_CHARS) return [];
  const text = withoutThinking(reply);
  const objects: unknown[] = [];
  const opening = /\{\s*(?:"|$)/g;
  for (let start = opening.exec(text); start; start = opening.exec(text)) {
    const end = endOfObject(text, start.index);
    if (end === null) return [];
    const errors: ParseError[] = [];
    const value: unknown = parse(text.slice(start.index, end), errors, { allowTrailingComma: true });
    if (errors.length === 0) objects.push(value);
    opening.lastIndex = end;
  }
  return objects;
}

/** Some models put their reasoning, drafts included, at the start of the text. */
function withoutThinking(reply: string): string {
  return reply.replace(/^\s*<(think|thinking)>[\s\S]*?(<\/\1>|$)/, '');
}

function endOfObject(text: string, start: number): number | null {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length && depth <= MAX_DEPTH; at += 1) {
    const char = text.charAt(at);
    if (char === '"') inString = !inString;
    else if (inString) at += char === '\\' ? 1 : 0;
    else if ('{['.includes(char)) depth += 1;
    else if ('}]'.includes(char) && --depth === 0) return at + 1;
  }
  return null;
}
