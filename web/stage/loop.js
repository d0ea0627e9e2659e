// How a game's frame controller runs through a J3D animation in each loop mode.

const ONCE_AND_RESET = 1;
const REPEAT = 2;
const MIRRORED_ONCE = 3;
const MIRRORED_REPEAT = 4;

/**
 * @param {number} mode
 * @param {number} duration
 * @returns {Pick<import('./transport.js').Playable, 'frameAt' | 'length'>}
 */
export function loopMode(mode, duration) {
  const period = Math.max(1, duration);
  const thereAndBack = (/** @type {number} */ tick) => Math.max(0, duration - Math.abs(duration - tick));
  switch (mode) {
    case ONCE_AND_RESET: return { frameAt: (tick) => (tick < duration ? tick : 0), length: duration };
    case REPEAT: return { frameAt: (tick) => tick % period };
    case MIRRORED_ONCE: return { frameAt: thereAndBack, length: 2 * duration };
    case MIRRORED_REPEAT: return { frameAt: (tick) => thereAndBack(tick % (2 * period)) };
    default: return { frameAt: (tick) => Math.min(tick, duration), length: duration };
  }
}
