// What to do about something that an engine lacks.

export const useNode =
  "Use --engine node, where it works. Today's Node has no index masking or poisoning, but " +
  "--mitigation untrusted-code measures those of Node 14.";

const useFirefox =
  "Use --engine firefox, which has the web's APIs, and index-masking, pointer-poisoning and call-fence too.";

const ofNode = /^(process|Buffer|global|setImmediate|clearImmediate)$/;
/** Most of the web's globals are also in the Node that runs this. */
const ofBrowsers = /^(caches|navigator|WebSocket|EventSource|XMLHttpRequest|document|window)$/;
/** Our own words, and those of the stand-in for TextDecoder. */
const ofStandIns = /has no stand-in|for legacy multi-byte encodings/;

export function adviceOnMessage(message: string): string {
  const missing = /\b(\w+) is not defined/.exec(message)?.[1] ?? "";
  if (ofNode.test(missing)) return `\nOnly Node has that. ${useNode}`;
  if (missing in globalThis || ofBrowsers.test(missing) || ofStandIns.test(message))
    return `\nThis engine lacks that. ${useFirefox}`;
  return message.includes("ended without giving a result")
    ? ". It called quit(), or a promise never settled."
    : "";
}
