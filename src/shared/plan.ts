import stripAnsi from 'strip-ansi';
import { clip, oneLine } from './format';
import { LIMITS } from './limits';
import { readJsonPlan } from './plans/json';
import { readChecklist } from './plans/markdown';
import { withoutQuotedIssue } from './plans/quoted-issue';
import { tooLarge, type Plan } from './plans/items';

const TITLE_CHARS = 120;
const ITEM_CHARS = 1000;
/** It begins with a key, which tells it from text between two rules. */
const FRONT_MATTER = /^\s*---[ \t]*\n+[\w-]+:(?:.*\n)+?---[ \t]*\n(?=\s*\S)/;

/** JSON can hold colours and control characters as escapes. */
const plain = (text: string): string => oneLine(stripAnsi(text).replace(/\p{Cc}/gu, ' '));

const withPlainLines = (text: string): string =>
  stripAnsi(text)
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');

/** The objective with plain line ends, and without colours or YAML front matter. */
export const bodyOf = (objective: string): string => withPlainLines(objective).replace(FRONT_MATTER, '');

/** The checkboxes of Markdown, or the stories or tasks of JSON. Null where there is no item, and nothing to warn of. */
export function readPlan(objective: string): Plan | null {
  const text = bodyOf(withoutQuotedIssue(objective));
  // A model's answer is often saved with its fence. Its lines stay, so that an error names the right one.
  const json = text.trimEnd().replace(/^(\s*)```\w*(\n[^]*\n)```$/, '$1$2');
  const plan = readJsonPlan(json) ?? readChecklist(/^\s*```(md|markdown)\n/.test(text) ? json : text);
  const warnings = [...(plan?.warnings ?? []), ...todosInFrontMatter(objective)];
  if ((plan?.items.length ?? 0) + warnings.length === 0) return null;
  const { title, items } = plan ?? { title: null, items: [] };
  const open = items.filter(({ done }) => !done).length;
  if (open > LIMITS.planItems) throw tooLarge(`${open} open items, and the most is ${LIMITS.planItems}`);
  return {
    title: clip(plain(title ?? ''), TITLE_CHARS) || null,
    items: items.map((item) => ({ ...item, text: clip(plain(item.text), ITEM_CHARS) })),
    warnings,
  };
}

/** Cursor keeps a plan's items there. */
function todosInFrontMatter(objective: string): string[] {
  const [frontMatter = ''] = FRONT_MATTER.exec(withPlainLines(objective)) ?? [];
  return /^(todos|tasks):\s+- /m.test(frontMatter)
    ? ['The checklist leaves out the list in the front matter. Write its items as "- [ ] …" below it.']
    : [];
}
