import { command } from './define';
import { nothing } from './goals';

export interface PluginStatus {
  installed: boolean;
  /** The files that it consists of. */
  paths: string[];
}

export const pluginCommands = {
  getPluginStatus: command<PluginStatus>()(nothing),
  installPlugin: command<PluginStatus>()(nothing),
  removePlugin: command<PluginStatus>()(nothing),
};
