// The server puts this first in a service worker, whose documents it never sees.

/* exported watchWorker */
/** @type {(secret: string, watcher: string) => void} */
function watchWorker(secret, watcher) {
  const { FetchEvent } = /** @type {any} */ (self);

  /** @param {Response} response */
  const watched = async (response) => {
    if (!response?.headers.get("content-type")?.startsWith("text/html")) return response;
    if ((await response.clone().text()).includes(secret)) return response;
    const headers = new Headers(response.headers);
    headers.delete("content-security-policy");
    const { status, statusText } = response;
    return new Response(new Blob([await response.blob(), watcher]), {
      status,
      statusText,
      headers,
    });
  };

  const { respondWith } = FetchEvent.prototype;
  /** @this {{ request: Request }} @param {Response | Promise<Response>} response */
  FetchEvent.prototype.respondWith = function (response) {
    if (this.request.url.includes(secret)) return;
    const isTop = this.request.destination === "document";
    respondWith.call(this, isTop ? Promise.resolve(response).then(watched) : response);
  };
}
