// The top page sends each message when the last has come back from its frame.

import { addFrame, readyAfter, words } from "./common.js";

const roundTrips = 1000;

async function converse() {
  const frame = addFrame(document.body, "http://site0.test/messages.html");
  await new Promise((resolve) => frame.addEventListener("load", resolve));
  for (let n = 0; n < roundTrips; n++) {
    frame.contentWindow?.postMessage({ n, text: words(n, 4) }, "*");
    /** @type {MessageEvent} */
    const { data } = await new Promise((take) => addEventListener("message", take, { once: true }));
    if (data.n !== n) throw new Error(`message ${data.n} came back for ${n}`);
  }
}

if (window === top) readyAfter(converse());
else addEventListener("message", ({ data }) => parent.postMessage(data, "*"));
