import { addFrame, setting, words } from "./common.js";

const article = /** @type {Element} */ (document.querySelector("article"));
for (let n = 0; n < 60; n++) {
  // Two adverts from each network, on origins of their own.
  if (n < setting("ads")) addFrame(article, `http://slot${n}.site${n >> 1}.test/advert.html`);
  article.append(Object.assign(document.createElement("p"), { textContent: words(n, 80) }));
}
