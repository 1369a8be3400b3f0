import type { Catalog, ModelInfo } from '../../../shared/catalog';
import { Refusal } from '../../../shared/errors';

/** Cheap, yet able to weigh evidence. In order of preference. */
const SMALL_FAMILIES = ['haiku', 'luna', 'mini', 'flash', 'small'].map(
  (word) => new RegExp(`(^|[^a-z])${word}([^a-z]|$)`, 'i'),
);
const NOT_FOR_TEXT = /embed|image|audio|tts|transcribe|realtime|live|search/i;

/** Only the person's own settings, here or in OpenCode, lead away from the worker's provider. */
export function chooseAuditor(catalog: Catalog, chosen: string | null, workerModel: string): string {
  const find = (name: string | null): ModelInfo | undefined =>
    catalog.models.find((model) => model.name === name);
  if (chosen !== null && !find(chosen))
    throw new Refusal(
      'unavailable',
      `OpenCode does not offer the auditor model ${chosen}. Sign in to its provider, or change the "auditor" setting (--auditor) to another model or to "off".`,
    );
  return chosen ?? find(catalog.smallModel)?.name ?? smallSibling(catalog, workerModel) ?? workerModel;
}

function smallSibling({ models }: Catalog, workerModel: string): string | undefined {
  const newestFirst = models
    .filter(({ provider, name }) => workerModel.startsWith(`${provider}/`) && !NOT_FOR_TEXT.test(name))
    .sort((a, b) => (b.releaseDate ?? '').localeCompare(a.releaseDate ?? ''));
  const small = SMALL_FAMILIES.flatMap((pattern) =>
    newestFirst.filter(({ family, name, provider }) => pattern.test(family ?? name.slice(provider.length))),
  );
  return (small.find(({ name }) => name === workerModel) ?? small[0])?.name;
}
