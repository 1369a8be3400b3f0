import { expect, it, onTestFinished } from 'vitest';
import { FakeClock } from '../../../test/fake/clock';
import { runningGoal } from '../../../test/fake/goal';
import { startWebhookReceiver } from '../../../test/support/webhook-receiver';
import { DEFAULT_SETTINGS, settingsSchema } from '../../shared/settings';
import { outgoingFor } from './outgoing';
import { createWebhook } from './webhook';
import { noticeAbout } from './wording';

const env = { DEPLOY_TOKEN: 'open-sesame-1234' };

async function posted(style, ...texts: { title: string; note?: string }[]) {
  const receiver = await startWebhookReceiver();
  onTestFinished(receiver.stop);
  const goals = texts.map((text) => ({
    ...runningGoal(),
    status: 'blocked',
    reason: 'stalled',
    ...text,
  })) as never;
  const settings = { get: () => ({ ...DEFAULT_SETTINGS, ...style }) };
  const services = { env, clock: new FakeClock(), secrets: { get: async () => receiver.url }, settings };
  await createWebhook(services as never).post(noticeAbout(goals, outgoingFor(env)), goals);
  return receiver.posts[0];
}

it.each(settingsSchema.shape.webhookFormat.options)('%s carries no secret', async (webhookFormat) => {
  const title = `Log in with ${env.DEPLOY_TOKEN}`;
  const coloured = `\u001b[31mghp_${'k'.repeat(30)}\u001b[0m`;
  const acrossTheCut = `${coloured} ${'x'.repeat(219)} ${env.DEPLOY_TOKEN}`;
  for (const goals of [[{ title, note: acrossTheCut }], [{ title }, { title: coloured }]]) {
    const request = JSON.stringify(await posted({ webhookFormat }, ...goals));
    expect(request).toContain('redacted');
    expect(request).not.toMatch(/open-|ghp/);
  }
});
