import type { Catalog } from '../../shared/catalog';
import type { Diagnosis } from '../../shared/connection';
import { messageOf } from '../../shared/errors';
import type { Services } from '../control/services';
import type { Link } from '../opencode/link';
import { ok, problem, warning } from './finding';

type Parts = Pick<Services, 'settings' | 'prover'>;

const NO_PROVIDER = warning('auditor', 'Unknown, as no provider is available.', 'Mend the providers first.');

/** The providers and the auditor's model. No model is called. */
export async function diagnoseModels(
  parts: Parts,
  link: Link | null,
  directory: string,
): Promise<Diagnosis[]> {
  if (!link)
    return [
      warning('providers', 'Unknown, as there is no connection.', 'Mend the connection first.'),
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
  const [first] = catalog.models;
  if (!first) {
    const remedy = `Sign in to one${link.remote ? " on the server's machine" : ''}.`;
    return [
      problem('providers', 'No provider is signed in to OpenCode.', remedy, 'opencode auth login'),
      NO_PROVIDER,
    ];
  }
  const providers = [...new Set(catalog.models.map(({ provider }) => provider))].join(', ');
  const chosen = catalog.defaultModel
    ? `The default model is ${catalog.defaultModel}.`
    : 'Each goal must name a model.';
  return [
    ok('providers', `Signed in: ${providers}. ${chosen}`),
    auditorFinding(parts, catalog, catalog.defaultModel ?? first.name),
  ];
}

function auditorFinding({ settings, prover }: Parts, catalog: Catalog, workerModel: string): Diagnosis {
  const { auditor } = settings.get();
  const command = 'goalkeeper config set auditor PROVIDER/MODEL';
  if (auditor === 'off') {
    const detail = "The auditor is off, so the agent's own claim and your checks settle a goal.";
    return warning('auditor', detail, 'Give each goal a check, or choose an auditor.', command);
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
