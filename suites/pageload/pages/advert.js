// Holds an auction among made-up bids, and draws the best.

import { words } from "./common.js";

const offered = JSON.stringify(
  Array.from({ length: 2000 }, (_, n) => ({ text: words(n, 3), price: (n * 7919) % 1000 })),
);
/** @type {{ text: string, price: number }[]} */
const bids = JSON.parse(offered);
const [best] = bids.sort((a, b) => b.price - a.price);
document.querySelector("canvas")?.getContext("2d")?.fillText(best.text, 10, 30);
