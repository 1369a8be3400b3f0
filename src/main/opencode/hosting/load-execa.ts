/** On first use, since it takes long to load and the window does not need it. */
export async function loadExeca(): Promise<typeof import('execa').execa> {
  return (await import('execa')).execa;
}
