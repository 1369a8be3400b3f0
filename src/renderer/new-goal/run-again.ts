import { send } from '../state/bridge';
import { keepFiles } from './attached-files';
import { openFilledIn } from './draft';
import { choicesFrom } from './form';

/** Opens the form with a goal's objective, attachments and terms. */
export async function runAgain(id: string): Promise<void> {
  const [{ terms, ...goal }, files] = await Promise.all([
    send('getTemplate', { id }),
    send('getAttachments', { id }),
  ]);
  openFilledIn({ ...goal, choices: choicesFrom(terms), attachments: await keepFiles(files, []) });
}
