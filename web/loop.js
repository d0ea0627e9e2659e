// How a game's frame controller runs through a BTK in each loop mode.

/**
 * @param {number} mode
 * @param {number} duration
 * @returns {Pick<import('./player.js').Playable, 'frameAt' | 'length'>}
 */
export function loopMode(mode, duration) {
  const period = Math.max(1, duration);
  const thereAndBack = (/** @type {number} */ tick) => Math.max(0, duration - Math.abs(duration - tick));
  switch (mode) {
    case 1: return { frameAt: (tick) => (tick < duration ? tick : 0), length: duration };
    case 2: return { frameAt: (tick) => tick % period };
    case 3: return { frameAt: thereAndBack, length: 2 * duration };
    case 4: return { frameAt: (tick) => thereAndBack(tick % (2 * period)) };
    default: return { frameAt: (tick) => Math.min(tick, duration), length: duration };
  }
}
