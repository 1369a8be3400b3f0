import type { Command } from 'commander';
import type { WebhookStatus } from '../../shared/commands/webhook';
import { Refusal } from '../../shared/errors';
import { DEFAULT_SETTINGS, type Settings } from '../../shared/settings';
import type { Context } from '../context';
import { formatSetting, SETTING_NAMES, settingNamed, SETTINGS, type SettingName } from '../input/settings';
import { givenText } from '../input/text';
import { named, orNone } from '../input/values';
import { withHost } from '../reach';
import { lines, table, type Style } from '../views/style';

export function addConfigCommands(program: Command, context: Context): void {
  const config = program.command('config').description('read and change the settings');

  config
    .command('get [name]')
    .description('print one setting, or all of them')
    .action((typed: string | undefined) => get(context, typed === undefined ? null : settingNamed(typed)));

  config
    .command('set <name> <value>')
    .description('change a setting; "none" lifts a budget or turns the webhook off')
    .action(async (typed: string, value: string) => {
      const name = settingNamed(typed);
      if (name === 'webhook')
        return setWebhook(context, orNone(String)((await givenText(value, undefined)) ?? ''));
      return set(context, name, named<Settings[SettingName]>(name, SETTINGS[name].parse, value));
    });

  config
    .command('reset <name>')
    .description('give a setting its default again')
    .action((typed: string) => {
      const name = settingNamed(typed);
      return name === 'webhook' ? setWebhook(context, null) : set(context, name, DEFAULT_SETTINGS[name]);
    });

  config
    .command('test-webhook')
    .description('send the webhook a test message')
    .action(async () => {
      const status = await withHost(context, 'passive', ({ execute }) => execute('testWebhook', {}));
      if (status.lastProblem) throw new Refusal('unavailable', status.lastProblem);
      context.output.result(status, ({ host }) => `Sent a test message to ${host}.`);
    });
}

function get(context: Context, name: SettingName | 'webhook' | null): Promise<void> {
  const { output } = context;
  return withHost(context, 'passive', async ({ execute }) => {
    if (name === 'webhook') return output.result(await execute('getWebhook', {}), webhookWords);
    const settings = await execute('getSettings', {});
    if (name) return output.result(settings[name], (value) => formatSetting(name, value));
    if (output.json) return output.result(settings, () => '');
    output.result({ settings, webhook: await execute('getWebhook', {}) }, settingsView);
  });
}

async function set(context: Context, name: SettingName, value: Settings[SettingName]): Promise<void> {
  const settings = await withHost(context, 'passive', ({ execute }) =>
    execute('updateSettings', { [name]: value }),
  );
  context.output.result(settings, (plain) => `${name} is now ${formatSetting(name, plain[name])}.`);
}

async function setWebhook(context: Context, url: string | null): Promise<void> {
  const status = await withHost(context, 'passive', ({ execute }) => execute('setWebhook', { url }));
  context.output.result(status, ({ host }) =>
    host ? `Notifications now also go to ${host}.` : 'The webhook is off.',
  );
}

function webhookWords({ host, lastProblem }: WebhookStatus): string {
  return lines(host ?? 'none', lastProblem);
}

function settingsView(
  { settings, webhook }: { settings: Settings; webhook: WebhookStatus },
  style: Style,
): string {
  const rows = SETTING_NAMES.map((name) => {
    const value = formatSetting(name, settings[name]);
    return [
      name,
      settings[name] === DEFAULT_SETTINGS[name] ? value : style.bold(value),
      style.dim(SETTINGS[name].about),
    ];
  });
  const about = webhook.lastProblem ?? 'An address that also gets notifications; only its host is shown';
  return lines(...table([...rows, ['webhook', webhook.host ?? 'none', style.dim(about)]]));
}
