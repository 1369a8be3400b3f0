import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  parseTree,
  type JSONPath,
  type Node,
  type ParseError,
} from 'jsonc-parser';
import { z } from 'zod';
import { Refusal } from '../../shared/errors';
import { clip } from '../../shared/format';
import { settingsSchema, type Settings } from '../../shared/settings';

const FORMAT_VERSION = 1;

const fileSchema = z.object({
  formatVersion: z.number().optional(),
  installation: z.string().min(1).optional(),
  /** Only what the person has set, so that the rest follows the defaults. */
  settings: settingsSchema.partial().default({}),
});

export interface SettingsFile {
  installation?: string;
  settings: Partial<Settings>;
  /** One for each key that Goalkeeper does not know. */
  warnings: string[];
}

export const EMPTY_SETTINGS_FILE = `{\n\t"formatVersion": ${FORMAT_VERSION},\n\t"settings": {}\n}\n`;

/** Reads JSON as people type it, with comments and trailing commas. Refuses all else, and names the line. */
export function parseSettingsFile(path: string, text: string): SettingsFile {
  const at = (offset: number): string => `${path}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}`;
  const refuse = (offset: number, cause: string): Refusal =>
    new Refusal('storage', `${at(offset)}: ${cause}`);

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  if (!root || errors[0])
    throw refuse(
      errors[0]?.offset ?? 0,
      'This is not valid JSON. Look for a missing comma, quote or bracket here or just above.',
    );
  if (findNodeAtLocation(root, ['formatVersion'])?.value > FORMAT_VERSION)
    throw new Refusal(
      'storage',
      `${path} was written by a newer Goalkeeper and is left as it is. Update Goalkeeper.`,
    );

  const parsed = fileSchema.safeParse(getNodeValue(root));
  if (!parsed.success) {
    const { path: keys = [], message } = parsed.error.issues[0] ?? {};
    const node = findNodeAtLocation(root, keys as JSONPath) ?? root;
    const typed = clip(text.slice(node.offset, node.offset + node.length), 40);
    throw refuse(node.offset, `${String(keys.at(-1) ?? 'The file')} cannot be ${typed}. ${message}.`);
  }

  const unknownKeys = (object: Node | undefined, known: object): string[] => {
    const keys = object?.children?.flatMap((property) => property.children?.[0] ?? []) ?? [];
    return keys.flatMap(({ value, offset }, index) => {
      const name = `"${clip(value, 40)}"`;
      if (keys.findIndex((key) => key.value === value) < index)
        throw refuse(offset, `${name} is set twice. Keep one.`);
      if (Object.hasOwn(known, value)) return [];
      const cause = Object.hasOwn(settingsSchema.shape, value)
        ? 'belongs inside "settings"'
        : 'is not a setting';
      return [`${at(offset)}: ${name} ${cause}, so it has no effect.`];
    });
  };
  const warnings = [
    ...unknownKeys(root, fileSchema.shape),
    ...unknownKeys(findNodeAtLocation(root, ['settings']), settingsSchema.shape),
  ];
  return { ...parsed.data, warnings };
}

/** Comments and other keys stay as they are. */
export function withValue(text: string, keys: JSONPath, value: unknown): string {
  const formattingOptions = { insertSpaces: /^ +"/m.test(text), tabSize: 2 };
  // A new key goes first: at the end, it would come between the last key and its comment.
  return applyEdits(text, modify(text, keys, value, { formattingOptions, getInsertionIndex: () => 0 }));
}
