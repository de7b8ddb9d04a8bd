// Goes on to the next site once it has loaded. Only the last page is ever ready.

import { readyAfter, setting } from "./common.js";

const next = setting("left") - 1;
if (next >= 0) {
  readyAfter(new Promise(() => {}));
  addEventListener("load", () =>
    location.replace(`http://site${next}.test/navigation.html?left=${next}`),
  );
}
