/** One red pixel. */
export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==',
  'base64',
);
export const PNG_URL = `data:image/png;base64,${PNG.toString('base64')}`;

/** Configuration under which OpenCode passes pictures on to the scripted worker. */
export const SEES_PICTURES = {
  provider: {
    scripted: { models: { worker: { modalities: { input: ['text', 'image'], output: ['text'] } } } },
  },
};
