import { lazy, memo, Suspense, type ReactNode } from 'react';

const RichText = lazy(() => import('./rich-text'));

/** Parsing takes longer than a frame well before this, and far longer on text made to be hard. */
const MAX_PARSED_CHARS = 30_000;

/** Text from a person or a model. It shows as typed until the parser has loaded. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const plain = <p className="as-typed">{text}</p>;
  return (
    <div className="markdown" dir="auto">
      {text.length > MAX_PARSED_CHARS ? (
        plain
      ) : (
        <Suspense fallback={plain}>
          <RichText text={text} />
        </Suspense>
      )}
    </div>
  );
});
