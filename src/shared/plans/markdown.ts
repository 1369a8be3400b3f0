import type { Nodes } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString } from 'mdast-util-to-string';
import { LIMITS } from '../limits';
import { leftOut, tooLarge, type Plan, type PlanItem } from './items';

/** Kiro marks a task that is under way with `-` or `~`. */
const BOX = String.raw`\[ {0,2}([-~/>!?*.xX✓✔✅]?)\uFE0F? {0,2}\](?!(?<! \])[([])`;
const DONE = /[xX✓✔✅]/;
/** Kiro puts a star after the box of an optional task, and formatters escape it. */
const CHECKBOX = new RegExp(String.raw`^${BOX}(\\?\*(?=\s))?\s*(\S[^]*)`);
/** Also in a heading, a table, a line with no bullet, or after an id such as `T1`. */
const LINE_WITH_BOX = new RegExp(
  String.raw`^(?:[-*+>#|•.)\d \t]*(?:[A-Z]{1,4}-?\d+[.:]? )?|\|.*\| *)(?!\[\])${BOX}.{0,80}\p{L}`,
  'mu',
);
/** Any other mark, such as `[o]`, or a word, such as `[WIP]`. A link is none. */
const OTHER_BOX = /^\[ {0,2}([^\]\s]{1,12}) {0,2}\]\s+(\S[^]*)/u;
const ONE_MARK = /^.\uFE0F?$/u;
/** Away from boxes, these are spec-kit's legend and the numbers of sources. */
const LABEL = /^[P\d]$/;
const ITEM_WITH_BOX = /[-*+.)][ \t]{1,4}\[ {0,2}[^\]\s]{0,2} {0,2}\]/u;

/** Inline syntax stays as it was typed, so that `__init__.py` keeps its name. */
const INLINE_SYNTAX = [
  'attention',
  'autolink',
  'characterEscape',
  'characterReference',
  'codeText',
  'definition',
  'hardBreakEscape',
  'htmlText',
  'labelEnd',
  'labelStartImage',
  'labelStartLink',
];

interface Box extends PlanItem {
  optional: boolean;
  line: number | undefined;
}

export function readChecklist(text: string): Plan | null {
  const spaced = text
    .replace(/[\u00A0\u202F]/g, ' ')
    // A formatter that knows no task lists escapes their brackets.
    .replace(/(?<=[-*+.)] )\\\[([ xX])\\?\]/g, '[$1]')
    .replace(/[☐☑☒]\uFE0F?(?= )/g, (box) => (box.startsWith('☐') ? '[ ]' : '[x]'));
  if (!ITEM_WITH_BOX.test(spaced) && !LINE_WITH_BOX.test(spaced)) return null;
  const markdown = bounded(spaced);
  const root = fromMarkdown(markdown, { extensions: [{ disable: { null: INLINE_SYNTAX } }] });
  const boxes = boxesIn(root, false);
  const optional = boxes.filter((box) => box.optional && !box.done);
  const items = boxes
    .filter((box) => !optional.includes(box))
    .map((box) => ({ text: box.text, done: box.done }));
  return {
    title: titleIn(
      root.children.find(({ type }) => type !== 'html'),
      items,
    ),
    items,
    warnings: [
      ...leftOut(
        'what the plan marks as optional',
        optional.map((box) => box.text),
      ),
      ...leftOut('items with a mark that it does not know', unknownItems(root)),
      ...leftOut('boxes that begin no list item', strayBoxes(markdown, root, boxes)),
    ],
  };
}

/** OpenSpec's tasks begin with a numbered section, such as "1. Implementation", which names no work. */
function titleIn(first: Nodes | undefined, items: PlanItem[]): string | null {
  const heading = first?.type === 'heading' ? toString(first) : null;
  if (heading !== null && !/^\d+\. /.test(heading)) return heading;
  const startsWithItem = heading !== null || (first?.type === 'list' && boxesIn(first, false).length > 0);
  return (startsWithItem && items[0]?.text.replace(/^\d+(\.\d*)+ /, '')) || heading;
}

/** The parser's time grows with the square of the lines and of the nesting, so both are capped first. */
function bounded(markdown: string): string {
  const lines = markdown
    .split('\n')
    .map((line) => line.trimEnd())
    .filter((line, index, all) => line !== '' || all[index - 1] !== '');
  if (lines.length > LIMITS.planLines) throw tooLarge(`over ${LIMITS.planLines} lines`);
  return lines.map(flattened).join('\n');
}

/** At most 24 columns of indentation and two markers. An item that lies deeper is still an item. */
function flattened(line: string): string {
  const [prefix = '', indent = ''] =
    /^([ \t]*)(?:(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]))[ \t]*)*/.exec(line) ?? [];
  const markers = prefix.match(/(?:>|[^\s>]+)[ \t]*/g) ?? [];
  return (
    indent.replaceAll('\t', '    ').slice(0, 24) + markers.slice(-2).join('') + line.slice(prefix.length)
  );
}

const textOf = (node: Nodes): string => (node.type === 'listItem' ? toString(node.children[0]) : '');

const hasBoxes = (node: Nodes): boolean =>
  node.type === 'list' && node.children.some((item) => CHECKBOX.test(textOf(item)));

/** In a list of boxes, one with any other single mark is open. */
function withKnownBox(item: string): string {
  const [, mark = '', text] = OTHER_BOX.exec(item) ?? [];
  return ONE_MARK.test(mark) && !CHECKBOX.test(item) ? `[ ] ${text}` : item;
}

/** Those that may be tasks: a word in a list of boxes, or a single mark in any other list. */
function unknownItems(node: Nodes): string[] {
  if (!('children' in node)) return [];
  const isAmongBoxes = hasBoxes(node);
  return node.children.flatMap((child) => {
    const item = textOf(child);
    const mark = CHECKBOX.test(item) ? undefined : OTHER_BOX.exec(item)?.[1];
    const mayBeTask =
      mark && (isAmongBoxes ? !ONE_MARK.test(mark) : ONE_MARK.test(mark) && !LABEL.test(mark));
    return [...(mayBeTask ? [item] : []), ...unknownItems(child)];
  });
}

function boxesIn(node: Nodes, underOptional: boolean, isAmongBoxes = false): Box[] {
  if (!('children' in node)) return [];
  const [first] = node.children;
  const [, mark = '', star, text] =
    CHECKBOX.exec(isAmongBoxes ? withKnownBox(textOf(node)) : textOf(node)) ?? [];
  const optional = underOptional || star !== undefined;
  const isChecklist = hasBoxes(node);
  const nested = node.children.flatMap((child) => boxesIn(child, optional, isChecklist));
  return text
    ? [{ text, done: DONE.test(mark), optional, line: first?.position?.start.line }, ...nested]
    : nested;
}

/** Open boxes that Markdown takes for something else. One in a closed fence or comment is meant as an example. */
function strayBoxes(markdown: string, root: Nodes, boxes: Box[]): string[] {
  const lines = markdown.split('\n');
  const blankExamples = (node: Nodes): void => {
    if ('children' in node) return node.children.forEach(blankExamples);
    const { start, end } = node.position ?? {};
    const isQuoted = node.type === 'code' || node.type === 'html';
    if (!start || !end || !isQuoted) return;
    if (/(```|~~~)[^]*\n.*\1|<!--[^]*-->/.test(lines.slice(start.line - 1, end.line).join('\n')))
      lines.fill('', start.line - 1, end.line);
  };
  blankExamples(root);
  return lines.filter((text, index) => {
    const mark = LINE_WITH_BOX.exec(text)?.[1];
    return mark !== undefined && !DONE.test(mark) && !boxes.some(({ line }) => line === index + 1);
  });
}
