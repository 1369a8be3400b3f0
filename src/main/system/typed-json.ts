import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import type { z } from 'zod';
import { Refusal, type RefusalCode } from '../../shared/errors';
import { clip, oneLine } from '../../shared/format';
import { describeIssue } from '../../shared/input-words';

/** The likely mistake, by the character at which the parser gave up. */
const MISTAKES: [start: RegExp, advice: string][] = [
  [/^```/, 'Remove the code fence around it.'],
  [/^['“”‘’`]/, 'Put text in straight double quotes.'],
  [/^"[^\n]*\\[^"\\/bfnrtu]/, 'Write each backslash twice, or use / in a path.'],
  [/^#/, 'Begin a comment with //.'],
  [/^<{7}/, 'Resolve the merge conflict.'],
];

/** A JSON file as people type it, with comments and trailing commas. Each complaint names the line. */
export class TypedJson {
  private readonly root: Node;

  constructor(
    private readonly path: string,
    private readonly text: string,
    private readonly code: RefusalCode,
  ) {
    const errors: ParseError[] = [];
    let root: Node | undefined;
    try {
      root = parseTree(text, errors, { allowTrailingComma: true });
    } catch {
      throw this.refusal(0, 'This is nested too deeply to read.');
    }
    if (text.trim() === '') throw this.refusal(0, 'The file is empty. It needs at least {}.');
    if (!root || errors[0]) {
      const offset = errors[0]?.offset ?? 0;
      const advice =
        MISTAKES.find(([start]) => start.test(text.slice(offset)))?.[1] ??
        'Look for a missing comma, quote or bracket here or just above.';
      throw this.refusal(offset, `This is not valid JSON. ${advice}`);
    }
    this.root = root;
  }

  valueAt(keys: JSONPath): unknown {
    const node = findNodeAtLocation(this.root, keys);
    return node && getNodeValue(node);
  }

  read<Schema extends z.ZodType>(schema: Schema): z.output<Schema> {
    const parsed = schema.safeParse(this.valueAt([]), { error: describeIssue });
    if (parsed.success) return parsed.data;
    const { path: keys = [], message = '' } = parsed.error.issues[0] ?? {};
    const node = findNodeAtLocation(this.root, keys as JSONPath) ?? this.root;
    const key = keys.findLast((each) => typeof each === 'string') ?? 'The file';
    const name = typeof keys.at(-1) === 'number' ? `An item of ${key}` : key;
    const typed = clip(oneLine(this.text.slice(node.offset, node.offset + node.length)), 40);
    throw this.refusal(node.offset, `${name} cannot be ${typed}. ${message.replace(/\.?$/, '.')}`);
  }

  /** A warning for each key of the object at `keys` that `known` lacks. A key that is there twice is refused. */
  unknownKeys(keys: JSONPath, known: object, causeOf: (key: string) => string): string[] {
    const object = findNodeAtLocation(this.root, keys);
    const names =
      object?.type === 'object' ? (object.children ?? []).map(({ children }) => children![0]!) : [];
    return names.flatMap(({ value, offset }, index) => {
      const name = `"${clip(value, 40)}"`;
      if (names.findIndex((other) => other.value === value) < index)
        throw this.refusal(offset, `${name} is set twice. Keep one.`);
      return Object.hasOwn(known, value)
        ? []
        : `${this.lineAt(offset)}: ${name} ${causeOf(value)}, so it has no effect.`;
    });
  }

  private lineAt(offset: number): string {
    return `${this.path}, line ${this.text.slice(0, offset).split(/\r\n?|\n/).length}`;
  }

  private refusal(offset: number, cause: string): Refusal {
    return new Refusal(this.code, `${this.lineAt(offset)}: ${cause}`);
  }
}
