import type { Diagnosis } from '../../shared/connection';
import type { Services } from '../control/services';
import { diagnoseDataFolder, diagnoseGit, diagnoseNotifications } from './machine';
import { diagnoseModels } from './models';
import { diagnoseServer } from './server';

/** Looks at everything a goal depends on. `directory` brings in that project's own OpenCode settings. */
export async function diagnose(
  services: Services,
  connectionId: string,
  directory?: string,
): Promise<Diagnosis[]> {
  const { link, findings } = await diagnoseServer(services, connectionId);
  // Any folder without settings of its own would do.
  const neutral = link?.remote ? '/' : services.folder.root;
  const others = await Promise.all([
    diagnoseModels(services, link, directory ?? neutral),
    diagnoseGit(link?.shell ?? services.localShell, neutral),
    diagnoseNotifications(services),
    diagnoseDataFolder(services),
  ]);
  return [...findings, ...others.flat()];
}
