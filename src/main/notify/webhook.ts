import type { Handlers } from '../../shared/commands/define';
import type { webhookCommands, WebhookStatus } from '../../shared/commands/webhook';
import { messageOf, Refusal } from '../../shared/errors';
import type { GoalSummary } from '../../shared/goal';
import type { Services } from '../control/services';
import type { Notice } from './notifier';
import { outgoingFor } from './outgoing';
import { parseWebhookAddress, webhookRequest, type WebhookRequest } from './webhook-request';
import { TITLE_CHARS } from './wording';

const SECRET_NAME = 'webhook';
const TIMEOUT_MS = 10_000;
const TEST_NOTICE: Notice = {
  title: 'Goalkeeper can reach you',
  body: 'You will be notified here when a goal completes, stops or needs you.',
  goalId: null,
};

export interface Webhook {
  handlers: Handlers<typeof webhookCommands>;
  /** Never rejects: a failure is logged, and shown in the webhook's status. */
  post(notice: Notice, goals: GoalSummary[]): Promise<void>;
}

type Needs = Pick<Services, 'clock' | 'env' | 'log' | 'secrets' | 'settings'>;

/** Its errors name the host only, since the rest of the address may be a secret. */
async function send({ url, headers, body }: WebhookRequest, { clock }: Needs): Promise<void> {
  const { host } = new URL(url);
  const timeout = new AbortController();
  const cancelTimeout = clock.after(TIMEOUT_MS, () => timeout.abort());
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body,
    redirect: 'manual',
    signal: timeout.signal,
  })
    .catch((error: { cause?: { code?: string } }) => {
      const cause = timeout.signal.aborted ? `no answer in ${TIMEOUT_MS / 1000} s` : error.cause?.code;
      throw new Error(
        `${host} could not be reached (${cause ?? 'no connection'}). Check the address and the network.`,
      );
    })
    .finally(cancelTimeout);
  await response.body?.cancel();
  if (!response.ok)
    throw new Error(`${host} answered with status ${response.status}. Check the address and the format.`);
}

export function createWebhook(services: Needs): Webhook {
  const { log, secrets, settings } = services;
  const line = outgoingFor(services.env);
  let lastProblem: string | null = null;

  async function status(): Promise<WebhookStatus> {
    const address = await secrets.get(SECRET_NAME);
    return { host: address ? new URL(address).host : null, lastProblem };
  }

  async function post(notice: Notice, goals: GoalSummary[]): Promise<void> {
    try {
      const address = await secrets.get(SECRET_NAME);
      const states = goals.map(({ id, title, status, reason }) => ({
        id,
        title: line(title, TITLE_CHARS),
        status,
        reason,
      }));
      if (address) await send(webhookRequest(address, notice, states, settings.get()), services);
      lastProblem = null;
    } catch (error) {
      lastProblem = messageOf(error);
      log.warn(`The webhook failed: ${lastProblem}`);
    }
  }

  return {
    post,
    handlers: {
      getWebhook: status,
      async setWebhook({ url }) {
        if (url) await secrets.set(SECRET_NAME, parseWebhookAddress(url).href);
        else await secrets.remove(SECRET_NAME);
        lastProblem = null;
        return status();
      },
      async testWebhook() {
        if (!(await status()).host)
          throw new Refusal('invalid', 'No webhook is set. Give its address first.');
        await post(TEST_NOTICE, []);
        return status();
      },
    },
  };
}
