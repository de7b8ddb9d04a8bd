// The server adds this to the end of every document of a timed page, with the path for its calls.

/* exported report */
/** @param {string} base */
function report(base) {
  const { timeOrigin } = performance;
  const isTop = window === window.top;
  /** @type {(name: string, body: object) => Promise<Response>} */
  const call = (name, body) =>
    fetch(new URL(base + name, location.href), {
      method: "POST",
      body: JSON.stringify(body),
      keepalive: name === "ready",
    });

  /** @type {Record<string, number>} Times since 1970, which frames and processes share. */
  const moments = {};
  for (const type of isTop ? ["paint", "largest-contentful-paint"] : []) {
    const note = (/** @type {PerformanceEntry} */ { name, startTime }) => {
      if (name !== "first-paint")
        moments[type === "paint" ? "fcp" : "lcp"] = timeOrigin + startTime;
    };
    new PerformanceObserver((list) => list.getEntries().forEach(note)).observe({
      type,
      buffered: true,
    });
  }

  let hasReported = false;
  /** @param {{ ready?: number, error?: string }} outcome Neither, for a document that was left. */
  const finish = (outcome) => {
    if (!hasReported)
      void call("ready", {
        url: location.href,
        isTop,
        isIsolated: crossOriginIsolated,
        began: timeOrigin,
        ...outcome,
      });
    hasReported = true;
  };
  addEventListener("pagehide", () => finish({}));
  addEventListener("load", async () => {
    moments.load = timeOrigin + performance.now();
    try {
      await Reflect.get(window, "spectaxReady");
      // The server never hears of these, so they would stay empty unnoticed.
      const lost = Array.from(document.querySelectorAll("iframe"), ({ src }) => src).find((src) =>
        /^(https:|http:\/\/[^/]*:)/.test(src),
      );
      if (lost) throw new Error(`the frame ${lost} needs an http URL without a port`);
    } catch (error) {
      return finish({ error: `${location.href}: ${String(error)}` });
    }
    finish({ ready: timeOrigin + performance.now() });
    if (!isTop) return;
    // The host ends this answer when it has measured, and sees it close if the process dies.
    await (await call("alive", {})).text();
    location.replace(await (await call("moments", moments)).text());
  });
}
