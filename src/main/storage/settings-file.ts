import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { z } from 'zod';
import { Refusal } from '../../shared/errors';
import { settingsSchema, type Settings } from '../../shared/settings';
import { TypedJson } from '../system/typed-json';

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
  const json = new TypedJson(path, text, 'storage');
  if (Number(json.valueAt(['formatVersion'])) > FORMAT_VERSION)
    throw new Refusal(
      'storage',
      `${path} was written by a newer Goalkeeper and is left as it is. Update Goalkeeper.`,
    );
  const file = json.read(fileSchema);
  const whyUnknown = (key: string): string =>
    Object.hasOwn(settingsSchema.shape, key) ? 'belongs inside "settings"' : 'is not a setting';
  const warnings = [
    ...json.unknownKeys([], fileSchema.shape, whyUnknown),
    ...json.unknownKeys(['settings'], settingsSchema.shape, whyUnknown),
  ];
  return { ...file, warnings };
}

/** Comments and other keys stay as they are. */
export function withValue(text: string, keys: JSONPath, value: unknown): string {
  const formattingOptions = { insertSpaces: /^ +"/m.test(text), tabSize: 2 };
  // A new key goes first: at the end, it would come between the last key and its comment.
  return applyEdits(text, modify(text, keys, value, { formattingOptions, getInsertionIndex: () => 0 }));
}
