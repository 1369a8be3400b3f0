/** A press can put another button in the place of the first, as Resume follows Pause. A repeat must not reach it. */
export function ignoreRepeatedPresses(): void {
  function ignore(event: Event): void {
    // Opening and closing a group twice does no harm.
    if (!(event.target instanceof Element) || !event.target.closest('button:not([aria-expanded])')) return;
    event.preventDefault();
    event.stopPropagation();
  }
  window.addEventListener('click', (event) => event.detail > 1 && ignore(event), true);
  window.addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && ignore(event), true);
}
