import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, FlaskConicalOff, Lightbulb, MessageSquare, ShieldAlert } from 'lucide-react';
import { Fragment, useCallback, useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { apartOf } from '../../shared/apart';
import type { FileStat } from '../../shared/commands/changes';
import { focusUnlessTyping } from '../commands/lost-field';
import { FileRow } from './file-row';

const ROW_HEIGHT = 28;
const HEADINGS = { unsure: 'May be your own edits', 'left-out': 'Left out of landing' };

/** Those with something to look at come first, in the order of `flagged`. Those that are set apart come last. */
export function inGroups(files: FileStat[], flagged: string[]): FileStat[] {
  const ranks = new Map([...new Set(flagged)].map((path, at) => [path, at]));
  const rankOf = ({ path }: FileStat): number => ranks.get(path) ?? ranks.size;
  const sorted = files.toSorted((a, b) => rankOf(a) - rankOf(b));
  const kinds = sorted.map((file) => apartOf(file)?.kind);
  return [undefined, 'unsure', 'left-out'].flatMap((kind) => sorted.filter((_, at) => kinds[at] === kind));
}

/** Of the group that this file begins. */
function headingAt(files: FileStat[], index: number): string | null {
  const [before, kind] = [files[index - 1], files[index]].map((file) => file && apartOf(file)?.kind);
  return kind && kind !== before ? HEADINGS[kind] : null;
}

interface FileListProps {
  files: FileStat[];
  /** Of the file that is shown. */
  index: number;
  guarded: Set<string>;
  concerned: Set<string>;
  untested: Set<string>;
  commented: Set<string>;
  isViewed: (file: FileStat) => boolean;
  onChoose: (index: number) => void;
  onEnter: () => void;
}

export function FileList({
  files,
  index,
  guarded,
  concerned,
  untested,
  commented,
  isViewed,
  onChoose,
  onEnter,
}: FileListProps): ReactNode {
  const list = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it matters only to React Compiler, which is not in use
  const rows = useVirtualizer({
    count: files.length,
    getScrollElement: () => list.current,
    estimateSize: (at) => (headingAt(files, at) ? 2 : 1) * ROW_HEIGHT,
    // A new function has the heights worked out again.
    getItemKey: useCallback((at: number) => files[at]?.path ?? at, [files]),
    overscan: 8,
  });
  useEffect(() => focusUnlessTyping(list.current), []);
  useEffect(() => rows.scrollToIndex(Math.max(0, index)), [rows, index]);

  function onKeyDown(event: KeyboardEvent): void {
    const next = { ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: files.length - 1 }[event.key];
    if (next !== undefined) onChoose(next);
    else if (event.key === 'Enter' || event.key === 'ArrowRight') onEnter();
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={list}
      id="changed-files"
      className="changed-files"
      role="listbox"
      aria-label="Changed files"
      aria-activedescendant={index < 0 ? undefined : `changed-file-${index}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index: at, start, end }) => {
          const [file, heading] = [files[at], headingAt(files, at)];
          return (
            file && (
              <Fragment key={file.path}>
                {heading && (
                  <div className="file-group" aria-hidden style={{ translate: `0 ${start}px` }}>
                    {heading}
                  </div>
                )}
                <div
                  id={`changed-file-${at}`}
                  className="file-row"
                  role="option"
                  aria-selected={at === index}
                  aria-posinset={at + 1}
                  aria-setsize={files.length}
                  aria-description={apartOf(file)?.label}
                  data-viewed={isViewed(file) || undefined}
                  style={{ translate: `0 ${end - ROW_HEIGHT}px` }}
                  onClick={() => onChoose(at)}
                >
                  <FileRow file={file}>
                    {isViewed(file) && (
                      <Check className="toned" data-tone="done" role="img" aria-label="Viewed" />
                    )}
                    {commented.has(file.path) && (
                      <MessageSquare className="muted" role="img" aria-label="Has comments" />
                    )}
                    {concerned.has(file.path) && (
                      <Lightbulb
                        className="toned"
                        data-tone="attention"
                        role="img"
                        aria-label="Has concerns"
                      />
                    )}
                    {untested.has(file.path) && (
                      <FlaskConicalOff
                        className="toned"
                        data-tone="attention"
                        role="img"
                        aria-label="Has untested parts"
                      />
                    )}
                    {guarded.has(file.path) && (
                      <ShieldAlert className="toned" data-tone="attention" role="img" aria-label="Guarded" />
                    )}
                  </FileRow>
                </div>
              </Fragment>
            )
          );
        })}
      </div>
    </div>
  );
}
