// The one server behind every site, on loopback.

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { type IncomingMessage, type ServerResponse, createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { lookup } from "mrmime";
import { inProject } from "../../system/paths.js";

/** A request from one of our scripts in a page. */
export interface Call {
  body: string;
  answer(body?: string | Buffer, status?: number): void;
  /** Keeps it open. Resolves if the page's process goes before `answer` is called. */
  hold(): Promise<void>;
}

export interface Server {
  port: number;
  /** Of a file in in-page/, or of a call. Only the browser is told the secret in its path. */
  urlOf(host: string, name: string): string;
  /** The next call of that name, in the order of their arrival. */
  next(name: string): Promise<Call>;
}

export interface ServerOptions {
  /** Serves the headers that isolate a page from other origins. */
  isolates: boolean;
  /** For every request that is not for our own scripts. `secret` is the path of those. */
  serve?: (url: URL, request: IncomingMessage, response: ServerResponse, secret: string) => void;
}

const isolation = new Headers({
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "cross-origin",
});

export const inPage = (name: string): string =>
  inProject("runner", "engines", "browser", "in-page", name);

function callOf(body: string, response: ServerResponse): Call {
  response
    .setHeader("Cache-Control", "no-store")
    .setHeader("Content-Type", "text/plain; charset=utf-8");
  return {
    body,
    answer(answer = "", status = 200) {
      response.statusCode = status;
      response.end(answer);
    },
    hold() {
      // Firefox shows a response to its page only once it has some of the body.
      response.write(" ");
      return new Promise((resolve) =>
        response.on("close", () => response.writableEnded || resolve()),
      );
    },
  };
}

export async function startServer({ isolates, serve }: ServerOptions): Promise<Server> {
  const secret = `/${randomBytes(16).toString("hex")}/`;
  const files = readdirSync(inPage(""));
  const unclaimed: { name: string; call: Call }[] = [];
  const waiting: { name: string; take: (call: Call) => void }[] = [];
  const claim = <T extends { name: string }>(list: T[], name: string): T | undefined => {
    const index = list.findIndex((each) => each.name === name);
    return index < 0 ? undefined : list.splice(index, 1)[0];
  };

  const handle = async (request: IncomingMessage, response: ServerResponse): Promise<unknown> => {
    // Firefox, which takes this for a proxy, sends the whole URL.
    const target = request.url ?? "";
    const url = new URL(
      target.startsWith("/") ? `http://${request.headers.host}${target}` : target,
    );
    if (isolates) response.setHeaders(isolation);
    if (!url.pathname.startsWith(secret)) {
      return serve ? serve(url, request, response, secret) : response.writeHead(404).end();
    }
    const name = url.pathname.slice(secret.length);
    if (files.includes(name)) {
      response.setHeader("Content-Type", `${lookup(name)}; charset=utf-8`);
      return response.end(readFileSync(inPage(name)));
    }
    const call = callOf(await text(request), response);
    const taker = claim(waiting, name);
    return taker ? taker.take(call) : unclaimed.push({ name, call });
  };

  // A page may wait for its turn for as long as it takes.
  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, (request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  // Firefox would retry at once if a tunnel were merely closed.
  server.on("connect", (_, socket) =>
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n"),
  );
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    urlOf: (host, name) => `http://${host}${secret}${name}`,
    next: (name) =>
      new Promise((take) => {
        const found = claim(unclaimed, name);
        if (found) take(found.call);
        else waiting.push({ name, take });
      }),
  };
}
