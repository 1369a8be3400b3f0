/** Both versions of OpenCode in `npm run test:long`. `npm test` has time for one, which each suite names. */
export const versions = (inShortRun: 1 | 2): (1 | 2)[] => (process.env.LONG_RUN ? [1, 2] : [inShortRun]);
