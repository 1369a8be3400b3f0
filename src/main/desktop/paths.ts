import { app } from 'electron';
import { join } from 'node:path';

export function resourcePath(...parts: string[]): string {
  return join(app.getAppPath(), 'resources', ...parts);
}

export function buildPath(...parts: string[]): string {
  return join(app.getAppPath(), 'out', ...parts);
}
