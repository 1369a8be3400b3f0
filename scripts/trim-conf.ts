import type { Plugin } from 'vite';

const STUB = '\0no-validator';

/** The library under electron-store loads a validator at every launch, for schemas that the app never gives it. */
export const trimConf: Plugin = {
  name: 'trim-conf',
  enforce: 'pre',
  resolveId: (id, importer) => (id.startsWith('ajv') && /[/\\]conf[/\\]/.test(importer ?? '') ? STUB : null),
  load: (id) => (id === STUB ? 'export const Ajv2020 = null; export default null;' : null),
};
