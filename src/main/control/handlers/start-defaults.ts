import type { Catalog } from '../../../shared/catalog';
import type { Handlers } from '../../../shared/commands/define';
import type { Sourced, StartDefaults, startDefaultsCommands } from '../../../shared/commands/start-defaults';
import { defaultLimits } from '../../../shared/default-limits';
import { Refusal } from '../../../shared/errors';
import { PROJECT_FILE } from '../../../shared/project-file';
import type { ModelChoice } from '../../../shared/session';
import { leftBehind } from '../../files/worktree/carried';
import { findCheckout, locateCheckout } from '../../files/worktree/create';
import { suggestSetup } from '../../files/worktree/suggest-set-up';
import { remotesOf } from '../../forge/repository';
import { Git, GitMissing } from '../../git/runner';
import { branchOf } from '../../git/status';
import { chooseWorker } from '../../goals/model-choice';
import type { Link } from '../../opencode/link';
import { limitDefaults } from '../../start/limit-defaults';
import { termsInUse } from '../../start/project/apply';
import { describeFile, readProject } from '../../start/project/project-file';
import type { Services } from '../services';
import { checkedFolder, findSource, inheritedChoice } from './start';

/** Answers from the same parts as a start, so that what a form shows is what runs. */
export function startDefaultsHandlers(services: Services): Handlers<typeof startDefaultsCommands> {
  const { connections, folder, settings } = services;
  return {
    async getStartDefaults(given) {
      const { link } = await connections.openNow(given.connectionId);
      const source = await findSource(given, link);
      const directory = await checkedFolder(source?.directory ?? given.directory, link);
      const [project, catalog, repository, suggested] = await Promise.all([
        readProject(folder, link, { ...given, directory }),
        link.opencode.catalog(directory),
        describeRepository(link, directory),
        suggestSetup(link, directory),
      ]);
      const terms = termsInUse(project);
      const session = inheritedChoice(given, source, catalog);
      const worker = workerIfAny(catalog, given, session);
      return {
        projectFile: project && describeFile(project.file, defaultLimits(settings.get())),
        limits: limitDefaults(given.limits, terms?.limits, settings.get(), worker?.priced ?? true),
        agent: session?.agent ?? catalog.defaultAgent,
        model: modelDefault(catalog, given.agent, session),
        variant: worker?.choice.variant ?? null,
        checks: terms?.checks.map(({ command }) => command) ?? [],
        protect: terms?.protect ?? [],
        repository,
        setup: terms?.setup
          ? { value: terms.setup, source: PROJECT_FILE }
          : suggested && { value: suggested.command, source: suggested.source },
      };
    },

    async listLeftBehind({ objective, ...place }) {
      const link = await connections.open(place.connectionId);
      const checkout = await locateCheckout(link, await checkedFolder(place.directory, link));
      const { copy = [] } = termsInUse(await readProject(folder, link, place)) ?? {};
      return leftBehind(new Git(link, { cwd: checkout.repository }), checkout, objective, copy);
    },
  };
}

/** The start says why there is none. */
function workerIfAny(...choice: Parameters<typeof chooseWorker>): ReturnType<typeof chooseWorker> | null {
  try {
    return chooseWorker(...choice);
  } catch (error) {
    if (error instanceof Refusal) return null;
    throw error;
  }
}

function modelDefault(
  catalog: Catalog,
  agent: string | undefined,
  session: ModelChoice | null,
): Sourced<string> | null {
  const worker = workerIfAny(catalog, { agent }, session);
  return worker && { value: worker.choice.model, source: session ? 'the session' : 'OpenCode' };
}

async function describeRepository(link: Link, directory: string): Promise<StartDefaults['repository']> {
  try {
    if (!(await findCheckout(link, directory))) return null;
    const git = new Git(link, { cwd: directory });
    const branch = await branchOf(git);
    return { branch, hasRemote: (await remotesOf(git, branch)) !== null };
  } catch (error) {
    if (error instanceof GitMissing) return null;
    throw error;
  }
}
