// oxlint-disable-next-line import/no-unassigned-import -- It listens as soon as it is loaded.
import '@pierre/diffs/worker/worker.js';
