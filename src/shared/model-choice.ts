import type { Catalog, ModelInfo } from './catalog';

/** Cheap, yet able to weigh evidence. In order of preference. */
const SMALL_FAMILIES = ['haiku', 'luna', 'mini', 'flash', 'small'].map(
  (word) => new RegExp(`(^|[^a-z])${word}([^a-z]|$)`, 'i'),
);
/** Catalogs list many of these as taking text and calling tools. They may be named, but are never picked. */
const SPECIALISED = /embed|image|banana|audio|tts|transcribe|realtime|live|search|guard|computer-use/i;
/** These list every model that could be deployed, not those that are. */
const NEEDS_DEPLOYMENT = /^(azure|google-vertex)/;
/** A Bedrock model such as `eu.anthropic.claude-…`, which works in some regions only. */
const REGIONAL = /^amazon-bedrock\/(?!global\.)[a-z-]+\.[a-z]+\.[a-z]/;

export function findModel({ models }: Catalog, name: string | null): ModelInfo | undefined {
  return models.find((model) => model.name === name);
}

export function canWork({ lacks }: ModelInfo): boolean {
  return !lacks;
}

/** OpenCode's free models answer only requests that offer its full set of tools, which a judge's does not. */
export function isFreeTier({ provider, priced }: ModelInfo): boolean {
  return provider === 'opencode' && !priced;
}

/** The models that can work, with the best guess for a worker first. */
export function rankWorkers(models: ModelInfo[]): ModelInfo[] {
  const drawbacks = (model: ModelInfo): number[] =>
    [
      // OpenCode's free models are always listed. A provider that the person set up goes before them.
      isFreeTier(model),
      SPECIALISED.test(idOf(model)),
      NEEDS_DEPLOYMENT.test(model.provider),
      REGIONAL.test(model.name),
      model.name.endsWith(':free'),
      SMALL_FAMILIES.some((family) => family.test(familyOf(model))),
    ].map(Number);
  return newestFirst(models.filter(canWork))
    .map((model) => ({ model, rank: drawbacks(model).join('') }))
    .sort((a, b) => a.rank.localeCompare(b.rank))
    .map(({ model }) => model);
}

/** For a person who has configured none. `recent` is what they last used, newest first. */
export function defaultWorker(models: ModelInfo[], recent: string[]): string | null {
  const ranked = rankWorkers(models).map(({ name }) => name);
  return recent.find((name) => ranked.includes(name)) ?? ranked[0] ?? null;
}

/** Never dearer than the worker. Only OpenCode's `small_model` leads away from the worker's provider. */
export function automaticAuditor(catalog: Catalog, workerModel: string): string {
  const worker = findModel(catalog, workerModel);
  if (!worker) return workerModel;
  const candidates = [findModel(catalog, catalog.smallModel) ?? [], smallSiblings(catalog, worker)].flat();
  const auditor = candidates.find(
    (model) => canWork(model) && !isFreeTier(model) && !costsMore(model, worker),
  );
  return (auditor ?? worker).name;
}

function smallSiblings({ models }: Catalog, worker: ModelInfo): ModelInfo[] {
  if (NEEDS_DEPLOYMENT.test(worker.provider)) return [];
  // Beside priced models, one with no price is a trial with tight limits, or its price is unknown.
  const siblings = newestFirst(models).filter(
    (model) =>
      routeOf(model) === routeOf(worker) && model.priced === worker.priced && !SPECIALISED.test(idOf(model)),
  );
  const small = SMALL_FAMILIES.flatMap((family) => siblings.filter((model) => family.test(familyOf(model))));
  return small.includes(worker) ? [worker] : small;
}

/** The provider, with the maker and the region where its names hold them. What reaches one model reaches the rest. */
function routeOf({ name }: ModelInfo): string {
  return /^amazon-bedrock\/([a-z-]+\.)+|^.*\//.exec(name)?.[0] ?? '';
}

function costsMore({ price: a }: ModelInfo, { price: b }: ModelInfo): boolean {
  return (a?.input ?? 0) > (b?.input ?? 0) || (a?.output ?? 0) > (b?.output ?? 0);
}

/** Of one day's models, the shortest name is the plain one, without `-fast` or `-pro`. */
function newestFirst(models: ModelInfo[]): ModelInfo[] {
  return models.toSorted(
    (a, b) =>
      (b.releaseDate ?? '').localeCompare(a.releaseDate ?? '') ||
      (a.releaseDate ? a.name.length - b.name.length : 0),
  );
}

function idOf({ name, provider }: ModelInfo): string {
  return name.slice(provider.length + 1);
}

function familyOf(model: ModelInfo): string {
  return model.family ?? idOf(model);
}
