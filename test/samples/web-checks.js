// What handlers do with the web's APIs. Each check must give the same with stand-ins as in Node.

const url = "https://shop.test/cart";
const post = (body, headers) => new Request(url, { method: "POST", body, headers });
const utf8 = (text) => new TextEncoder().encode(text);
const hex = (buffer) => Buffer.from(buffer).toString("hex");
const streamOf = (...chunks) =>
  new ReadableStream({
    pull: (source) => (chunks.length > 0 ? source.enqueue(chunks.shift()) : source.close()),
  });
const keyFor = (hash, ...usages) =>
  crypto.subtle.importKey("raw", utf8("secret"), { name: "HMAC", hash }, false, usages);

async function chunksOf(stream) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

export const checks = [
  () => [...new Headers({ Zed: " 1 ", alpha: "2" })],
  () => [...new Headers(new Map([["x-id", "7"]]))],
  () => {
    const headers = new Headers({ vary: "a", "set-cookie": "a=1; Expires=Thu, 01 Jan 2099" });
    headers.append("Vary", "b");
    headers.append("set-cookie", "b=2");
    return [[...headers], headers.getSetCookie()];
  },
  () => new Headers({ "bad name": "1" }),
  () => new Headers({ a: "line\nbreak" }),
  () => new Request("HTTPS://Shop.test:443/a/../b c?q=ü").url,
  () => new Request("/relative"),
  () => new Request(url, { cache: "no-store" }).url,
  () => new Request(url, { body: "x" }),
  () => {
    const { method, mode, redirect, cache, credentials, signal, body } = new Request(new URL(url));
    return [method, mode, redirect, cache, credentials, signal.aborted, body];
  },
  () => new Request(url, { headers: { cookie: "a=1" } }).headers.get("cookie"),
  () => new Request(post("ü"), { method: "put" }).text(),
  () => post('\ufeff{"a":"€"}').json(),
  () => post("{").json(),
  async () => {
    const request = post("once");
    return [await request.clone().text(), request.bodyUsed, await request.text(), request.bodyUsed];
  },
  async () => {
    const request = post("once");
    await request.body.getReader().read();
    return [request.bodyUsed, await request.text().catch(({ name }) => name)];
  },
  async () => [...(await post(new URLSearchParams("a=1&a=ü+b")).formData())],
  async () => {
    const form = new FormData();
    form.append("note", "ü");
    form.append("upload", new Blob(["a,b"], { type: "text/csv" }), "list.csv");
    const [[, note], [, file]] = await post(form).formData();
    return [note, file.name, file.type, file instanceof File, await file.text()];
  },
  () => {
    const controller = new AbortController();
    const { signal } = new Request(url, { signal: controller.signal });
    controller.abort("gone");
    return signal.reason;
  },
  () => new Response("x", { status: 204 }),
  () => new Response("x", { status: 99 }),
  () => Response.redirect(url, 308).headers.get("location"),
  () => Response.redirect(url).headers.set("a", "1"),
  () => [Response.error().status, Response.error().type],
  () => [...new Response("x", Response.json(1, { status: 201 })).headers],
  () => [String(new Response()), Response.name, new Response().ok, new Response().statusText],
  () => new Response(streamOf(utf8("€").slice(0, 1), utf8("€").slice(1))).text(),
  () => new Response(streamOf("text")).text(),
  () => new Response(Buffer.from("abcdef").subarray(2, 4)).text(),
  async () => hex(await new Response(new Uint16Array([1, 2])).arrayBuffer()),
  async () => (await chunksOf(new Response("ü\ud800").body)).map(hex),
  async () => {
    const blob = await new Response(new Blob(["ab", utf8("cd")], { type: "A/B" })).blob();
    return [blob.size, blob.type, await blob.slice(1, -1).text(), hex(await blob.arrayBuffer())];
  },
  async () => {
    const blob = new Blob([utf8("twice")]);
    return [await new Response(blob).text(), await new Response(blob).text()];
  },
  () => chunksOf(streamOf(utf8("ü")).pipeThrough(new TextDecoderStream())),
  () => {
    const upper = new TransformStream({ transform: (text, to) => to.enqueue(text.toUpperCase()) });
    const stream = streamOf("a", "b").pipeThrough(upper).pipeThrough(new TextEncoderStream());
    return new Response(stream).text();
  },
  () => [new URL("//münchen.test/%7e?a=b c#d", url).href, URL.canParse("nowhere")],
  () => new URL("nowhere"),
  () => {
    const own = new URL(url);
    own.searchParams.append("b", "ü &");
    return [own, own.searchParams.size];
  },
  () => new TextEncoder().encodeInto("a€", new Uint8Array(3)),
  () => new TextDecoder("utf-8", { fatal: true }).decode(new Uint8Array([0xff])),
  () => new TextDecoder("utf-16le").decode(new Uint8Array([0xac, 0x20])),
  () => [atob("/w"), atob(" /x==\n"), btoa("\xfe\xff"), btoa(null)],
  () => atob("a-b_"),
  () => btoa("€"),
  () => ["hex", "base64", "base64url", "latin1"].map((to) => Buffer.from("ü?>~ÿ").toString(to)),
  () => [hex(Buffer.from("-_8", "base64url")), Buffer.byteLength("-_8", "base64url")],
  () => [Buffer.from("base64url"), Buffer.byteLength("base64url"), Buffer.isEncoding("base64url")],
  () => Buffer.concat([Buffer.alloc(2, 1), utf8("ab")]).readUInt32BE(),
  () => Buffer.from("a", "nothing"),
  () => [
    AbortSignal.abort().reason.name,
    AbortSignal.abort().reason.code,
    AbortSignal.abort(null).aborted,
  ],
  () => AbortSignal.any([new AbortController().signal, AbortSignal.abort(3)]).reason,
  () => AbortSignal.abort().throwIfAborted(),
  async () => {
    const signal = AbortSignal.timeout(1);
    // Node does not stay for that timer alone.
    const stay = setTimeout(() => {}, 60_000);
    await new Promise((resolve) => (signal.onabort = resolve));
    clearTimeout(stay);
    return signal.reason.name;
  },
  () => {
    const [target, seen, controller] = [new EventTarget(), [], new AbortController()];
    target.addEventListener("a", (event) => seen.push(event.detail), { once: true });
    target.addEventListener("a", (event) => event.preventDefault(), { signal: controller.signal });
    const send = () => target.dispatchEvent(new CustomEvent("a", { detail: 1, cancelable: true }));
    return [send(), controller.abort(), send(), seen];
  },
  async () => {
    const [{ port1, port2 }, sent, order] = [new MessageChannel(), { a: 1 }, []];
    port2.postMessage(sent);
    sent.a = 2;
    const arrival = new Promise(
      (resolve) => (port1.onmessage = ({ data }) => resolve(order.push(data))),
    );
    await Promise.resolve().then(() => order.push("microtask"));
    await arrival;
    port1.close();
    return order;
  },
  () => {
    const part = structuredClone(new Uint16Array(8).subarray(2, 3));
    return [part.byteOffset, part.buffer.byteLength];
  },
  () => {
    const [when, zero, error] = structuredClone([
      new Date(9),
      -0,
      new TypeError("m", { cause: 2 }),
    ]);
    return [when, Object.is(zero, -0), error.name, error.cause];
  },
  () => {
    const buffer = new ArrayBuffer(4);
    return [structuredClone(buffer, { transfer: [buffer] }).byteLength, buffer.byteLength];
  },
  () => structuredClone({ method() {} }),
  ...["SHA-1", "sha-256", { name: "SHA-384" }, "SHA-512", "MD5"].map(
    (hash) => async () => hex(await crypto.subtle.digest(hash, utf8("abc").subarray(1))),
  ),
  async () => {
    const key = await keyFor("SHA-256", "sign", "verify");
    const signature = await crypto.subtle.sign("HMAC", key, utf8("a"));
    const verify = (text) => crypto.subtle.verify("HMAC", key, signature, utf8(text));
    const { algorithm, type } = key;
    return [
      hex(signature),
      await verify("a"),
      await verify("b"),
      algorithm.length,
      algorithm.hash,
      type,
    ];
  },
  async () => crypto.subtle.sign("HMAC", await keyFor("SHA-1", "verify"), utf8("a")),
  () =>
    /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(crypto.randomUUID()),
  () => crypto.getRandomValues(new Uint32Array(8)).some((value) => value > 0xffff),
];

/** Node can do these. A stand-in cannot, and must throw. */
export const beyondStandIns = [
  () => new TextDecoder("euc-kr").decode(new Uint8Array([0xb0, 0xa1])),
  () => structuredClone({ inner: new Blob(["a"]) }),
  () => crypto.subtle.generateKey({ name: "AES-GCM", length: 128 }, false, ["encrypt"]),
  () => crypto.subtle.importKey("raw", new Uint8Array(16), "AES-GCM", false, ["encrypt"]),
];

export async function outcomesOf(all) {
  const outcomes = [];
  for (const check of all) {
    try {
      outcomes.push(JSON.stringify(await check()));
    } catch (error) {
      outcomes.push(`throws ${error.name}`);
    }
  }
  return outcomes;
}
