import type { ChangedFile } from './proof';
import { isSecretFile } from './secret-files';

/** Files of a change that do not land as a matter of course. The window, the command line and the report say it alike. */

export interface Apart {
  kind: 'unsure' | 'left-out';
  /** A few words, to follow the file's name. */
  label: string;
  sentence: string;
}

export const isNewSecret = ({ path, change, from }: ChangedFile): boolean =>
  (change === 'added' || change === 'renamed') && isSecretFile(path) && !(from && isSecretFile(from));

/** Its content is shown to nobody. */
export const isSecretChange = ({ path, from = '', copyOf }: ChangedFile): boolean =>
  copyOf !== undefined || isSecretFile(path) || isSecretFile(from);

export function apartOf(file: ChangedFile): Apart | null {
  const why =
    file.leftOut ??
    (file.copyOf
      ? `it is a copy of your private ${file.copyOf}`
      : isNewSecret(file) && 'it may hold secrets');
  if (why)
    return {
      kind: 'left-out',
      label: `does not land: ${why}`,
      sentence: `This file does not land${file.leftOut ? '' : ' unless you choose it'}, since ${why}.`,
    };
  if (!file.unsure) return null;
  return {
    kind: 'unsure',
    label: 'may be your own edit',
    sentence:
      "This file changed while none of the agent's tools was writing, so it may be your own edit. It lands only if you choose it.",
  };
}
