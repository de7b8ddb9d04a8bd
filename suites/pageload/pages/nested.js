import { addFrame, setting } from "./common.js";

const depth = setting("depth");
if (depth > 0) addFrame(document.body, `http://site${depth}.test/nested.html?depth=${depth - 1}`);
