import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { LandFiles } from './land-files';

test.each([
  ['takes something back', { isTicked: false, isCommitted: false }, 'Takes back what was committed'],
  ['is committed already', { isTicked: true, isCommitted: true }, 'Committed already'],
])('a row that %s still has the label that its hint explains', (_, state, label) => {
  const file = { path: 'a.txt', change: 'modified' };
  const choices = [{ ...file, doubt: 'mixed', isTakenBack: false, ...state }];
  const outcome = { files: [file], fileCount: 1, commits: 0 };
  const page = renderToStaticMarkup(createElement(LandFiles, { choices, outcome, already: [], onTick() {} }));
  const [row, hints] = page.split('</ul>');
  expect(row).toContain('Holds other work too');
  expect(row).toContain(label);
  expect(hints).toContain('Holds other work too:');
});
