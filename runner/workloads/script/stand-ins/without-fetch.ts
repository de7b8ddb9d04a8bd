// Without a fetch, whatwg-fetch would install its own, which needs a browser.

globalThis.fetch ??= (): Promise<never> =>
  Promise.reject(new TypeError("this engine has no network, and so no fetch()"));
