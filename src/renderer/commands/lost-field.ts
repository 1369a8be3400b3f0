const FIELD = 'textarea, input:not([type=checkbox], [type=radio])';

/** The field that the person is typing in, until they leave it or send it. */
let typingIn: HTMLElement | null = null;

const fieldAt = ({ target }: Event): HTMLElement | null =>
  target instanceof Element ? target.closest<HTMLElement>(FIELD) : null;

export function followTyping(): void {
  const enter = (event: Event): void => void (typingIn = fieldAt(event));
  for (const type of ['focusin', 'input', 'pointerdown']) window.addEventListener(type, enter, true);
  window.addEventListener(
    'keydown',
    ({ key, shiftKey, ctrlKey, metaKey }) => {
      const isChord = (ctrlKey || metaKey) && key.length === 1;
      if (key === 'Escape' || (key === 'Enter' && !shiftKey) || isChord) typingIn = null;
    },
    true,
  );
}

/** For what arrives in its own time. It takes the keys, unless they are in use for text. */
export function focusUnlessTyping(element: HTMLElement | null): void {
  if (!lostField() && !document.activeElement?.matches(FIELD)) element?.focus();
}

/** A field that was removed under the person's hands. What they type next is still text, and no command. */
export function lostField(): HTMLElement | null {
  return typingIn?.isConnected === false ? typingIn : null;
}
