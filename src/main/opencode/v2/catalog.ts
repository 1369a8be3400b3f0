import type { Catalog, ModelInfo } from '../../../shared/catalog';
import { modelName, type ModelRef } from '../common/identifiers';
import { located, type Client } from './client';

interface Model extends ModelRef {
  name: string;
  family?: string;
  enabled: boolean;
  time: { released: number };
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

/** The replies hold API keys in clear, so fields are picked one by one. */
export async function readCatalog(client: Client, directory: string): Promise<Catalog> {
  const where = located(directory);
  // This route waits for a folder's plugins. Before that, the others can answer with a part of what it offers.
  await client.get('/integration', where);
  const [models, defaultModel, allAgents, commands] = await Promise.all([
    client.get<Model[]>('/model', where),
    client.get<Model | null>('/model/default', where),
    client.get<Agent[]>('/agent', where),
    client.get<{ name: string; description?: string }[]>('/command', where),
  ]);
  const agents = allAgents.filter(({ mode, hidden }) => mode !== 'subagent' && !hidden);
  // The setting `small_model` has become the model of the agent that writes titles.
  const smallModel = allAgents.find(({ id }) => id === 'title')?.model;
  return {
    models: models.filter(({ enabled }) => enabled).map(toModelInfo),
    agents: agents.map(({ id, description = '', model }) => ({
      name: id,
      description,
      model: model ? modelName(model) : null,
    })),
    commands: commands.map(({ name, description = '' }) => ({ name, description, template: null })),
    defaultModel: defaultModel ? modelName(defaultModel) : null,
    // The server lists its default first.
    defaultAgent: agents[0]?.id ?? 'build',
    smallModel: smallModel ? modelName(smallModel) : null,
  };
}

function toModelInfo(model: Model): ModelInfo {
  return {
    name: modelName(model),
    label: model.name,
    provider: model.providerID,
    family: model.family ?? null,
    releaseDate: model.time.released ? new Date(model.time.released).toISOString().slice(0, 10) : null,
    contextTokens: model.limit.context || null,
    priced: model.cost.some(({ input, output }) => input > 0 || output > 0),
    variants: model.variants.map(({ id }) => id),
  };
}
