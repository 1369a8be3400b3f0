/** Holds a scripted reply until the test lets it go. */
export function gate() {
  let open = () => {};
  return { opened: new Promise<void>((resolve) => (open = resolve)), open };
}
