import type { Catalog } from './catalog';
import { clip } from './format';
import type { Attachment } from './goal';
import { automaticAuditor, findModel, isFreeTier } from './model-choice';

export const SIGN_IN_COMMAND = 'opencode auth login';

export interface ModelTerms {
  /** The worker's. */
  model: string;
  /** A model, `off`, or null for the automatic one. */
  auditor: string | null;
  dailyCostBudget: number | null;
  attachments?: Pick<Attachment, 'name' | 'mime'>[];
}

/** What the person should know about these models before the first token is spent. */
export function modelWarnings(catalog: Catalog, terms: ModelTerms): string[] {
  const freeTier = refusedAuditor(catalog, terms) ?? freeTierWorker(catalog, terms);
  return [freeTier, unseenSpend(catalog, terms), unreadAttachments(catalog, terms)].filter(
    (warning) => warning !== null,
  );
}

/** Why the provider will refuse this goal's auditor, if that is known in advance. */
export function refusedAuditor(catalog: Catalog, terms: Omit<ModelTerms, 'dailyCostBudget'>): string | null {
  const auditor = findModel(catalog, terms.auditor ?? automaticAuditor(catalog, terms.model));
  if (!auditor || !isFreeTier(auditor)) return null;
  return `${auditor.name} is on OpenCode's free tier, which refuses the auditor's requests.`;
}

function freeTierWorker(catalog: Catalog, { model, auditor }: ModelTerms): string | null {
  const worker = findModel(catalog, model);
  if (!worker || !isFreeTier(worker)) return null;
  // The verifier runs on the worker's model.
  if (auditor !== 'off')
    return `${model} is on OpenCode's free tier, which refuses the verifier, so the goal needs a check.`;
  return `${model} is on OpenCode's free tier and the auditor is off, so the agent's claim and your checks decide.`;
}

/** A subscription's models have a price of zero. The free tier has no spend to miss. */
export function unseenSpend(catalog: Catalog, terms: ModelTerms): string | null {
  if (terms.dailyCostBudget === null) return null;
  const used = [terms.model, terms.auditor ?? automaticAuditor(catalog, terms.model)];
  const unseen = catalog.models
    .filter((model) => used.includes(model.name) && !model.priced && !isFreeTier(model))
    .map(({ name }) => name);
  if (unseen.length === 0) return null;
  return `The daily cost budget does not count ${unseen.join(' or ')}: OpenCode has no price for a subscription's or a local model.`;
}

function unreadAttachments(catalog: Catalog, { model, attachments = [] }: ModelTerms): string | null {
  const cannotRead = findModel(catalog, model)?.cannotRead ?? [];
  const names = attachments
    .filter(({ mime }) => cannotRead.some((medium) => mime.split('/').includes(medium)))
    .map(({ name }) => clip(name, 100));
  if (names.length === 0) return null;
  return `OpenCode says that ${model} cannot read ${names.join(', ')}. Choose a model that takes such files.`;
}
