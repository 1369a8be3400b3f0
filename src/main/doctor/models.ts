import type { Catalog } from '../../shared/catalog';
import type { Diagnosis } from '../../shared/connection';
import { messageOf } from '../../shared/errors';
import { isFreeTier } from '../../shared/model-choice';
import { refusedAuditor, SIGN_IN_COMMAND, unseenSpend } from '../../shared/model-warnings';
import type { Services } from '../control/services';
import { chooseWorker } from '../goals/model-choice';
import type { Link } from '../opencode/link';
import { ok, problem, warning } from './finding';

type Parts = Pick<Services, 'settings' | 'prover'>;

const NO_PROVIDER = warning('auditor', 'Unknown, as no provider is available.', 'Fix the providers first.');

/** The providers and the auditor's model. No model is called. */
export async function diagnoseModels(
  parts: Parts,
  link: Link | null,
  directory: string,
): Promise<Diagnosis[]> {
  if (!link)
    return [
      warning('providers', 'Unknown, as there is no connection.', 'Fix the connection first.'),
      NO_PROVIDER,
    ];
  let catalog: Catalog;
  try {
    if (!(await link.folderExists(directory)))
      return [
        problem('providers', `There is no folder ${directory}.`, 'Name a folder that exists.'),
        NO_PROVIDER,
      ];
    catalog = await link.opencode.catalog(directory);
  } catch (error) {
    return [problem('providers', messageOf(error), "Check OpenCode's configuration files."), NO_PROVIDER];
  }
  if (catalog.models.length === 0) {
    const remedy = `Sign in to one${link.remote ? " on the server's machine" : ''}.`;
    return [
      problem('providers', 'No provider is signed in to OpenCode.', remedy, SIGN_IN_COMMAND),
      NO_PROVIDER,
    ];
  }
  const signedIn = catalog.models.filter((model) => !isFreeTier(model));
  const providers = [...new Set(signedIn.map(({ provider }) => provider))].join(', ');
  const offered =
    signedIn.length === 0 ? "Only OpenCode's free tier is available." : `Signed in: ${providers}.`;
  let model: string;
  try {
    ({ model } = chooseWorker(catalog, {}, null).choice);
  } catch (error) {
    const remedy = 'Name a model for each goal, or set "model" in OpenCode\'s configuration.';
    return [
      warning('providers', `${offered} ${messageOf(error)}`, remedy),
      warning('auditor', 'Unknown, as there is no default model.', 'Choose a model first.'),
    ];
  }
  const detail = `${offered} The default model is ${model}.`;
  const unseen = unseenSpend(catalog, { ...parts.settings.get(), model });
  return [
    unseen
      ? warning('providers', `${detail} ${unseen}`, 'Give such goals a token budget.')
      : ok('providers', detail),
    auditorFinding(parts, catalog, model),
  ];
}

function auditorFinding({ settings, prover }: Parts, catalog: Catalog, workerModel: string): Diagnosis {
  const { auditor } = settings.get();
  const command = 'goalkeeper config set auditor PROVIDER/MODEL';
  if (auditor === 'off') {
    const detail = "The auditor is off, so the agent's own claim and your checks settle a goal.";
    return warning('auditor', detail, 'Give each goal a check, or choose an auditor.', command);
  }
  const refused = refusedAuditor(catalog, { model: workerModel, auditor });
  if (refused) {
    const remedy = 'Sign in to a provider and choose one of its models, or run with the auditor off.';
    return { ...warning('auditor', refused, remedy, SIGN_IN_COMMAND), offer: 'auditor-off' };
  }
  try {
    return ok(
      'auditor',
      `${prover.chooseAuditor(catalog, auditor, workerModel)} judges work by ${workerModel}.`,
    );
  } catch (error) {
    return problem('auditor', messageOf(error), 'Choose a model that OpenCode offers.', command);
  }
}
