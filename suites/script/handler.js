// Makes a benchmark of a fetch handler. Each call serves the next request, as a Workers runtime does.

spectaxScript.benchmarkOfHandler = (owner) => {
  const { Error, Uint8Array } = globalThis;
  const web = /** @type {Record<string, any>} */ (globalThis);
  const given = spectaxScript.requests ?? [
    { url: "http://localhost/", method: "GET", headers: [] },
  ];
  const inits = given.map(({ method, headers, body }) => ({
    method,
    headers,
    body: body && Uint8Array.from(body, (character) => character.charCodeAt(0)),
  }));

  /** @type {boolean | undefined} A browser drops Cookie and the like from a Request, but not from Headers. */
  let dropsHeaders;
  /** @param {number} index */
  const requestAt = (index) => {
    const [{ url }, init] = [given[index], inits[index]];
    const request = new web.Request(url, init);
    dropsHeaders =
      dropsHeaders ?? !new web.Request(url, { headers: { cookie: "a" } }).headers.has("cookie");
    if (!dropsHeaders) return request;
    return Object.defineProperty(request, "headers", { value: new web.Headers(init.headers) });
  };

  /** @type {Answer[]} Each request's first answer. Every call returns this, whichever it serves. */
  const answers = [];
  /** Past this many bytes, only the sizes of bodies are kept, since memory is measured too. */
  let room = 100_000;
  /** @type {(status: number, chunks: Uint8Array[]) => void} */
  const keep = (status, chunks) => {
    const size = chunks.reduce((sum, { length }) => sum + length, 0);
    const body = new Uint8Array(size > room ? 0 : size);
    // Where a stream breaks into chunks may depend on the time.
    if (size <= room) chunks.reduce((at, chunk) => (body.set(chunk, at), at + chunk.length), 0);
    room -= body.length;
    answers.push({ status, size, body });
  };

  let [calls, errorsInARow] = [0, 0];
  /** @param {number} status */
  const requireSomeSuccess = (status) => {
    errorsInARow = status >= 200 && status < 400 ? 0 : errorsInARow + 1;
    if (errorsInARow < given.length) return;
    const [what, advice] = spectaxScript.requests
      ? [`every request with an error, the last with ${status}`, ""]
      : [`a GET of / with ${status}`, " Give --requests that it serves."];
    const when = calls > given.length ? `after ${calls - given.length} calls, ` : "";
    throw new Error(
      `${when}the handler answered ${what}, so only its failing would be timed.${advice}`,
    );
  };

  const noBindings = {};
  /** @param {unknown} env What setup() returned. */
  const serve = async (env = noBindings) => {
    const index = calls++ % given.length;
    /** @type {unknown[]} */
    const promised = [];
    const context = {
      waitUntil: (/** @type {unknown} */ work) => void promised.push(work),
      passThroughOnException() {},
      props: {},
    };
    const response = await owner.fetch(requestAt(index), env, context);
    if (!(response instanceof web.Response)) throw new Error("the handler gave no Response");
    const chunks = [];
    const reader = response.body?.getReader();
    for (let read; reader && !(read = await reader.read()).done;) {
      if (!(read.value instanceof Uint8Array))
        throw new Error("the response's stream has a chunk that is no Uint8Array");
      chunks.push(read.value);
    }
    for (const work of promised) await work;
    if (index === answers.length) keep(response.status, chunks);
    requireSomeSuccess(response.status);
    return answers;
  };
  return { serve, answers, requestCount: given.length };
};
