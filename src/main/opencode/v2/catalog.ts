import { MEDIA, type Catalog, type ModelInfo } from '../../../shared/catalog';
import { defaultWorker } from '../../../shared/model-choice';
import { modelName, type ModelRef } from '../common/identifiers';
import { isJudge } from '../common/metadata';
import { located, type Client } from './client';
import type { Session } from './types';

const RECENT_SESSIONS = 50;

interface Model extends ModelRef {
  name: string;
  family?: string;
  enabled: boolean;
  time: { released: number };
  capabilities: { tools: boolean; input: string[]; output: string[] };
  /** The first is the base price, and the rest are for long contexts. */
  cost: { input: number; output: number }[];
  limit: { context: number };
  variants: { id: string }[];
}

interface Agent {
  id: string;
  description?: string;
  mode: 'primary' | 'subagent' | 'all';
  hidden: boolean;
  model?: ModelRef;
}

/** One source of configuration. Later ones win. */
interface ConfigEntry {
  info?: { model?: string | { providerID: string; model: string } };
}

/** The replies hold API keys in clear, so fields are picked one by one. */
export async function readCatalog(client: Client, directory: string): Promise<Catalog> {
  const where = located(directory);
  // This route waits for a folder's plugins. Before that, the others can answer with a part of what it offers.
  await client.get('/integration', where);
  const [allModels, config, allAgents, commands] = await Promise.all([
    client.get<Model[]>('/model', where),
    client.call<ConfigEntry[]>('GET', '/config', { query: where }),
    client.get<Agent[]>('/agent', where),
    client.get<{ name: string; description?: string }[]>('/command', where),
  ]);
  const agents = allAgents.filter(({ mode, hidden }) => mode !== 'subagent' && !hidden);
  // The setting `small_model` has become the model of the agent that writes titles.
  const smallModel = allAgents.find(({ id }) => id === 'title')?.model;
  const models = allModels.filter(({ enabled }) => enabled).map(toModelInfo);
  return {
    models,
    agents: agents.map(({ id, description = '', model }) => ({
      name: id,
      description,
      model: model ? modelName(model) : null,
    })),
    commands: commands.map(({ name, description = '' }) => ({ name, description, template: null })),
    // `/model/default` does not tell the person's choice from its own, which is any provider's newest model.
    defaultModel: configuredModel(config) ?? defaultWorker(models, await recentModels(client)),
    // The server lists its default first.
    defaultAgent: agents[0]?.id ?? 'build',
    smallModel: smallModel ? modelName(smallModel) : null,
  };
}

function configuredModel(config: ConfigEntry[]): string | undefined {
  const model = config.findLast(({ info }) => info?.model)?.info?.model;
  return typeof model === 'object' ? `${model.providerID}/${model.model}` : model;
}

/** Those of the person's newest sessions, in any folder. The server does not tell where its picker saves them. */
async function recentModels(client: Client): Promise<string[]> {
  const sessions = await client.get<Session[]>('/session', { parentID: 'null', limit: RECENT_SESSIONS });
  return sessions.flatMap(({ model, metadata }) =>
    model && !metadata?.goalkeeper && !isJudge(metadata) ? [modelName(model)] : [],
  );
}

function toModelInfo(model: Model): ModelInfo {
  const { tools, ...media } = model.capabilities;
  const text = [media.input, media.output].every((kinds) => kinds.length === 0 || kinds.includes('text'));
  return {
    name: modelName(model),
    label: model.name,
    provider: model.providerID,
    family: model.family ?? null,
    releaseDate: model.time.released ? new Date(model.time.released).toISOString().slice(0, 10) : null,
    contextTokens: model.limit.context || null,
    priced: model.cost.some(({ input, output }) => input > 0 || output > 0),
    price: { input: model.cost[0]?.input ?? 0, output: model.cost[0]?.output ?? 0 },
    lacks: text ? (tools ? null : 'tools') : 'text',
    cannotRead: MEDIA.filter((medium) => media.input.length > 0 && !media.input.includes(medium)),
    variants: model.variants.map(({ id }) => id),
  };
}
