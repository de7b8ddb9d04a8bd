/** @param {string} name A number in the page's URL. */
export const setting = (name) => Number(new URLSearchParams(location.search).get(name));

/**
 * @param {Element} parent
 * @param {string} src
 */
export const addFrame = (parent, src) =>
  parent.appendChild(Object.assign(document.createElement("iframe"), { src }));

/** @param {Promise<unknown>} work The page counts as ready only once this is done. */
export const readyAfter = (work) => Object.assign(window, { spectaxReady: work });

const syllables = ["ka", "lo", "mi", "ren", "sto", "vu", "dar", "pe", "quin", "ath", "ol"];

/**
 * Filler text, the same for the same seed.
 * @param {number} seed
 * @param {number} count
 */
export const words = (seed, count) =>
  Array.from({ length: count }, (_, n) => {
    const mixed = Math.imul(seed * 1009 + n + 1, 0x9e3779b1) >>> 8;
    return [0, 4, 8].map((shift) => syllables[(mixed >> shift) % syllables.length]).join("");
  }).join(" ");
