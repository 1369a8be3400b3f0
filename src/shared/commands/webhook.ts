import { z } from 'zod';
import { command } from './define';
import { nothing } from './goals';

/** A webhook's address is often its only secret, so only its host is ever given back. */
export interface WebhookStatus {
  host: string | null;
  lastProblem: string | null;
}

export const webhookCommands = {
  getWebhook: command<WebhookStatus>('person')(nothing),
  /** Null turns it off. */
  setWebhook: command<WebhookStatus>('person')(z.object({ url: z.string().trim().max(2_000).nullable() })),
  testWebhook: command<WebhookStatus>('person')(nothing),
};
