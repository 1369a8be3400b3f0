import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';

function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!/^https?:\/\//i.test(href)) return children;
  return (
    <a
      href={href}
      title={href}
      onClick={(event) => {
        event.preventDefault();
        void window.goalkeeper.openLink({ url: href });
      }}
    >
      {children}
    </a>
  );
}

/** The text's headings are not the window's, and stay out of its outline. */
function Heading({ children }: { children?: ReactNode }): ReactNode {
  return <p className="strong">{children}</p>;
}

const COMPONENTS: Components = {
  a: Link,
  img: ({ alt }) => <span className="muted">[image{alt ? `: ${alt}` : ''}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

/** Parsing longer text would hold the window up. */
const MAX_PARSED_CHARS = 30_000;

/** Text from a person or a model. HTML in it stays text, and nothing in it is fetched. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown" dir="auto">
      {text.length > MAX_PARSED_CHARS ? (
        <p className="as-typed">{text}</p>
      ) : (
        <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
          {text}
        </ReactMarkdown>
      )}
    </div>
  );
});
