import type { Agent, Model } from '@opencode-ai/sdk/v2/client';
import type { Catalog, ModelInfo } from '../../../shared/catalog';
import { modelName } from '../common/identifiers';
import { dataOf, type Client } from './client';

/** The replies hold API keys in clear, so fields are picked one by one. */
export async function readCatalog(client: Client, directory: string): Promise<Catalog> {
  const [config, { providers, default: defaults }, allAgents, commands] = await Promise.all([
    dataOf(client.config.get({ directory })),
    dataOf(client.config.providers({ directory })),
    dataOf(client.app.agents({ directory })),
    dataOf(client.command.list({ directory })),
  ]);
  const agents = allAgents.filter(({ mode, hidden }) => mode !== 'subagent' && !hidden);
  // OpenCode's own free models are always listed. A provider that the person set up goes before them.
  const provider = providers.find(({ id }) => id !== 'opencode' && defaults[id]) ?? providers[0];
  const fallback = provider && defaults[provider.id] ? `${provider.id}/${defaults[provider.id]}` : null;
  return {
    models: providers.flatMap(({ models }) => Object.values(models).map(toModelInfo)),
    agents: agents.map(toAgentInfo),
    commands: commands.map(({ name, description = '', template }) => ({
      name,
      description,
      // A prompt from an MCP server has no template until it is called.
      template: typeof template === 'string' ? template : null,
    })),
    defaultModel: config.model ?? fallback,
    // The server lists its default first.
    defaultAgent: agents[0]?.name ?? 'build',
    smallModel: config.small_model ?? null,
  };
}

function toModelInfo(model: Model): ModelInfo {
  return {
    name: modelName(model),
    label: model.name,
    provider: model.providerID,
    family: model.family || null,
    releaseDate: model.release_date || null,
    contextTokens: model.limit.context || null,
    priced: model.cost.input > 0 || model.cost.output > 0,
    variants: Object.keys(model.variants ?? {}),
  };
}

function toAgentInfo({ name, description, model }: Agent): Catalog['agents'][number] {
  return {
    name,
    description: description ?? '',
    model: model ? `${model.providerID}/${model.modelID}` : null,
  };
}
