import { useEffect, useState, type ReactNode } from 'react';
import type { InputOf } from '../../shared/commands';
import type { LandingPreview } from '../../shared/commands/landing';
import { noDraft } from '../../shared/landing-words';
import { useDraft } from '../state/drafts';
import { queryClient } from '../state/queries';
import { useQuery } from '../state/use-query';
import { TextArea } from '../ui/fields';

const NOT_TYPED = { isTyped: false, text: '' };
/** Each choice of files costs a draft, so ticking several asks for one. */
const SETTLE_MS = 1_000;

interface Field {
  value: string;
  isTyped: boolean;
  onChange: (text: string) => void;
}

export interface LandText {
  message: Field;
  description: Field;
  /** How the draft is coming along. */
  note: string | undefined;
  forget: () => void;
}

/** What the person typed, or else the model's draft once it has come. `request` is null while nothing can land. */
export function useLandText(
  id: string,
  preview: LandingPreview | undefined,
  request: InputOf<'draftLandingText'> | null,
  isLanding: boolean,
): LandText {
  const [message, setMessage] = useDraft(`landing-message:${id}`, NOT_TYPED);
  const [description, setDescription] = useDraft(`landing-description:${id}`, NOT_TYPED);
  const isWanted = request !== null && !(message.isTyped && (description.isTyped || !request.pr));
  const asked = JSON.stringify(request);
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    if (isLanding) return undefined;
    const timer = setTimeout(() => setSettled(asked), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [asked, isLanding]);
  const { data, failure } = useQuery('draftLandingText', isWanted && settled === asked ? request : null);
  useEffect(() => () => queryClient.removeQueries({ queryKey: ['draftLandingText'] }), []);

  const field = (typed: typeof NOT_TYPED, set: typeof setMessage, proposed = ''): Field => ({
    value: typed.isTyped ? typed.text : proposed,
    isTyped: typed.isTyped,
    onChange: (text) => set({ isTyped: true, text }),
  });
  const why = data?.failure ?? failure?.message;
  const progress = data ? undefined : 'A model is drafting the text…';
  return {
    message: field(message, setMessage, (data ?? preview)?.message),
    description: field(description, setDescription, (data ?? preview)?.description),
    note: !isWanted || isLanding ? undefined : why ? noDraft(why) : progress,
    forget: () => [setMessage, setDescription].forEach((set) => set(NOT_TYPED)),
  };
}

export function MessageField({ text: { message, note } }: { text: LandText }): ReactNode {
  return (
    <TextArea
      label="Commit message"
      // Without a hint, the boxes below would move as the draft comes.
      hint={(!message.isTyped && note) || 'The first line is the subject.'}
      className="code land-message"
      autoFocus
      value={message.value}
      onChange={message.onChange}
    />
  );
}

export function DescriptionField({
  text: { description },
  replacesClosed,
}: {
  text: LandText;
  replacesClosed: boolean;
}): ReactNode {
  return (
    <TextArea
      label="Description"
      hint={`${replacesClosed ? "It follows the closed pull request's text, under the same title." : "The commit's first line is the title."} Goalkeeper adds how the work was proven.`}
      className="code land-message"
      placeholder="Left empty, Goalkeeper's report describes the work."
      value={description.value}
      onChange={description.onChange}
    />
  );
}
