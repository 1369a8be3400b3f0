/** Runs `work` once at a time, resting between runs. Any number of calls during a run cause one more. */
export function coalesce(work: () => Promise<void>, restMs: number): () => void {
  let running = false;
  let wanted = false;
  async function drain(): Promise<void> {
    running = true;
    while (wanted) {
      wanted = false;
      await work();
      if (restMs > 0) await new Promise((resolve) => setTimeout(resolve, restMs));
    }
    running = false;
  }
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
