import type { Handlers } from '../../../shared/commands/define';
import type { settingsCommands } from '../../../shared/commands/goals';
import type { Services } from '../services';

export function settingsHandlers({
  settings,
}: Pick<Services, 'settings'>): Handlers<typeof settingsCommands> {
  return { getSettings: () => settings.get(), updateSettings: (patch) => settings.update(patch) };
}
