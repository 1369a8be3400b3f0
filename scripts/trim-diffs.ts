import type { Plugin } from 'vite';

const PREFIX = '\0trimmed:';

/** What the diff library loads only for other themes and other highlighters. Two of them need WebAssembly. */
const UNUSED = [
  '@pierre/theming/themes',
  '@pierre/highlights/themes/loader',
  'shiki/engine/oniguruma',
  'shiki/wasm',
];
const OTHER_HIGHLIGHTER = /^\.\/(backends\/highlights|highlights-\w+)\.js$/;

/** Left alone, the diff library brings over 10 MB of grammars and themes into the app. Only `languages` stay. */
export function trimDiffs(languages: string[]): Plugin {
  return {
    name: 'trim-diffs',
    enforce: 'pre',
    resolveId(id, importer) {
      const isTrimmed = id === 'shiki/langs' || UNUSED.includes(id) || OTHER_HIGHLIGHTER.test(id);
      return isTrimmed && importer?.includes('@pierre/diffs') ? PREFIX + id : null;
    },
    load(id) {
      if (!id.startsWith(PREFIX)) return null;
      const loaders = languages.map((name) => `${name}: () => import('@shikijs/langs/${name}')`);
      return id.endsWith('shiki/langs')
        ? `export const bundledLanguages = { ${loaders.join()} };`
        : 'export {};';
    },
  };
}
