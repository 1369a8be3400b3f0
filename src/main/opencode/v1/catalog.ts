import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Agent, Model } from '@opencode-ai/sdk/v2/client';
import { z } from 'zod';
import { MEDIA, type Catalog, type ModelInfo } from '../../../shared/catalog';
import { defaultWorker } from '../../../shared/model-choice';
import { modelName } from '../common/identifiers';
import { dataOf, type Client } from './client';

const modelStateSchema = z.object({
  recent: z.array(z.object({ providerID: z.string(), modelID: z.string() })),
});

/** The replies hold API keys in clear, so fields are picked one by one. */
export async function readCatalog(client: Client, directory: string): Promise<Catalog> {
  const [config, { providers }, allAgents, commands] = await Promise.all([
    dataOf(client.config.get({ directory })),
    dataOf(client.config.providers({ directory })),
    dataOf(client.app.agents({ directory })),
    dataOf(client.command.list({ directory })),
  ]);
  const agents = allAgents.filter(({ mode, hidden }) => mode !== 'subagent' && !hidden);
  const models = providers.flatMap((provider) => Object.values(provider.models).map(toModelInfo));
  return {
    models,
    agents: agents.map(toAgentInfo),
    commands: commands.map(({ name, description = '', template }) => ({
      name,
      description,
      // A prompt from an MCP server has no template until it is called.
      template: typeof template === 'string' ? template : null,
    })),
    // A provider's own `default` comes from a sort by name, and can be an image or speech model.
    defaultModel: config.model ?? defaultWorker(models, await recentModels(client, directory)),
    // The server lists its default first.
    defaultAgent: agents[0]?.name ?? 'build',
    smallModel: config.small_model ?? null,
  };
}

/** As OpenCode's model picker saved them. There is no such file before its first use, or on another machine. */
async function recentModels(client: Client, directory: string): Promise<string[]> {
  const { state } = await dataOf(client.path.get({ directory }));
  try {
    const { recent } = modelStateSchema.parse(JSON.parse(await readFile(join(state, 'model.json'), 'utf8')));
    return recent.map(({ providerID, modelID }) => `${providerID}/${modelID}`);
  } catch {
    return [];
  }
}

function toModelInfo(model: Model): ModelInfo {
  const { input, output, toolcall } = model.capabilities;
  return {
    name: modelName(model),
    label: model.name,
    provider: model.providerID,
    family: model.family || null,
    releaseDate: model.release_date || null,
    contextTokens: model.limit.context || null,
    priced: model.cost.input > 0 || model.cost.output > 0,
    price: { input: model.cost.input, output: model.cost.output },
    lacks: input.text && output.text ? (toolcall ? null : 'tools') : 'text',
    cannotRead: MEDIA.filter((medium) => !input[medium]),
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
