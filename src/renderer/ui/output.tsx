import { useLayoutEffect, useRef, type ReactNode } from 'react';

/** What a command printed, scrolled to its end, where the result stands. */
export function Output({ text }: { text: string }): ReactNode {
  const ref = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, [text]);
  return (
    <pre ref={ref} className="output" tabIndex={0}>
      {text.trimEnd() || 'It printed nothing.'}
    </pre>
  );
}
