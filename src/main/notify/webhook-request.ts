import { unescape } from 'node:querystring';
import { Refusal } from '../../shared/errors';
import type { GoalSummary } from '../../shared/goal';
import type { Settings } from '../../shared/settings';
import type { Notice } from './notifier';

export interface WebhookRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

type Style = Pick<Settings, 'webhookFormat' | 'webhookTitleOnly'>;
type GoalState = Pick<GoalSummary, 'id' | 'title' | 'status' | 'reason'>;

/** Takes `ntfy.sh/topic` as https. The refusal does not quote the address, which may be a secret. */
export function parseWebhookAddress(text: string): URL {
  const address = /^[\w-]+(\.[\w-]+)+(:\d+)?\//.test(text) ? `https://${text}` : text;
  if (/^https?:\/\/\S+$/i.test(address) && URL.canParse(address)) return new URL(address);
  throw new Refusal(
    'invalid',
    'That is not a web address. Give one that begins with https://, such as https://ntfy.sh/your-topic.',
  );
}

/** RFC 2047, which ntfy decodes: a header itself holds nothing but one line of Latin-1. */
function encodeHeader(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes('=?');
  return isPlain ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}

function asNtfy({ title, body }: Notice, titleOnly: boolean): Omit<WebhookRequest, 'url'> {
  return {
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      title: titleOnly ? 'Goalkeeper' : encodeHeader(title),
    },
    body: titleOnly ? title : body,
  };
}

function asJson(
  { title, body }: Notice,
  goals: GoalState[],
  titleOnly: boolean,
): Omit<WebhookRequest, 'url'> {
  return {
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(titleOnly ? { title } : { title, body, goals }),
  };
}

export function webhookRequest(
  address: string,
  notice: Notice,
  goals: GoalState[],
  { webhookFormat, webhookTitleOnly }: Style,
): WebhookRequest {
  const { headers, body } =
    webhookFormat === 'ntfy' ? asNtfy(notice, webhookTitleOnly) : asJson(notice, goals, webhookTitleOnly);
  const url = new URL(address);
  // fetch refuses an address with credentials in it.
  if (url.username || url.password) {
    const credentials = unescape(`${url.username}:${url.password}`);
    headers.authorization = `Basic ${Buffer.from(credentials).toString('base64')}`;
    url.username = url.password = '';
  }
  return { url: url.href, headers, body };
}
