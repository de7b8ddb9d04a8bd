import { addFrame, setting } from "./common.js";

for (let n = 0; n < setting("count"); n++)
  addFrame(document.body, `http://site${n}.test/frame.html`);
