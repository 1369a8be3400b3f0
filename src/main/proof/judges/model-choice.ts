import type { Catalog } from '../../../shared/catalog';
import { Refusal } from '../../../shared/errors';
import { automaticAuditor, findModel } from '../../../shared/model-choice';
import { refusedAuditor, SIGN_IN_COMMAND } from '../../../shared/model-warnings';

const CHANGE_IT = 'change the "auditor" setting (--auditor) to another model or to "off".';

/** The person's choice or the automatic one. Refuses an auditor that is known not to work. */
export function chooseAuditor(catalog: Catalog, chosen: string | null, workerModel: string): string {
  const model = findModel(catalog, chosen);
  if (chosen !== null && !model)
    throw new Refusal(
      'unavailable',
      `OpenCode does not offer the auditor model ${chosen}. Sign in to its provider, or ${CHANGE_IT}`,
    );
  // An audit needs no tools, so a model without them may be named.
  if (model?.lacks === 'text')
    throw new Refusal(
      'invalid',
      `${chosen} cannot be the auditor: it does not read and write text. To go on, ${CHANGE_IT}`,
    );
  const refused = refusedAuditor(catalog, { model: workerModel, auditor: chosen });
  if (refused)
    throw new Refusal(
      'unavailable',
      `${refused} Sign in to a provider with "${SIGN_IN_COMMAND}" and name one of its models (--model or --auditor), or run with the auditor off (--auditor off).`,
    );
  return chosen ?? automaticAuditor(catalog, workerModel);
}
