/**
 * Wraps text from a person, a model or a tool as data: `<tag>`, the text verbatim, `</tag>`.
 * Where the text holds something like that tag, the delimiter takes a number that the text lacks, as in
 * `<tag-2>`. So nothing inside can close it, and no character has to be escaped.
 */
export function delimit(tag: string, text: string): string {
  const folded = text
    .normalize('NFKC')
    .replace(/[\s\p{Cf}]/gu, '')
    .toLowerCase();
  const lookalikes = folded.replaceAll('</', '<').split(`<${tag.toLowerCase()}`).slice(1);
  const taken = new Set(lookalikes.map((rest) => /^-(\d+)/.exec(rest)?.[1]));
  let number = 2;
  while (taken.has(String(number))) number += 1;
  const name = lookalikes.length > 0 ? `${tag}-${number}` : tag;
  return `<${name}>\n${text}\n</${name}>`;
}
