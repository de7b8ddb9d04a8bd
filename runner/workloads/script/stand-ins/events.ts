// No package for AbortSignal has its reason and its static methods, and also runs in a bare shell.

import * as shim from "event-target-shim";

export const { Event, EventTarget } = shim;

// As in Node, a listener's error is uncaught.
shim.setErrorHandler((error) =>
  setTimeout(() => {
    throw error;
  }),
);
shim.setWarningHandler(() => {});

export class CustomEvent extends Event {
  readonly detail: unknown;

  constructor(type: string, init?: CustomEventInit<unknown>) {
    super(type, init);
    this.detail = init?.detail ?? null;
  }
}

let abort: (signal: AbortSignal, reason: unknown) => void;

export class AbortSignal extends EventTarget {
  #reason: unknown;

  static {
    abort = (signal, reason = new DOMException("This operation was aborted", "AbortError")) => {
      if (signal.aborted) return;
      signal.#reason = reason;
      signal.dispatchEvent(new Event("abort"));
    };
  }

  static abort(reason?: unknown): AbortSignal {
    const signal = new AbortSignal();
    abort(signal, reason);
    return signal;
  }

  static timeout(ms: number): AbortSignal {
    const signal = new AbortSignal();
    const message = "The operation was aborted due to timeout";
    setTimeout(() => abort(signal, new DOMException(message, "TimeoutError")), ms);
    return signal;
  }

  static any(others: Iterable<AbortSignal>): AbortSignal {
    const signal = new AbortSignal();
    for (const other of others) {
      if (other.aborted) abort(signal, other.reason);
      else other.addEventListener("abort", () => abort(signal, other.reason));
    }
    return signal;
  }

  get aborted(): boolean {
    return this.#reason !== undefined;
  }

  get reason(): unknown {
    return this.#reason;
  }

  get onabort(): unknown {
    return shim.getEventAttributeValue(this, "abort");
  }

  set onabort(listener: unknown) {
    shim.setEventAttributeValue(this, "abort", listener);
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.#reason;
  }
}

export class AbortController {
  readonly #signal = new AbortSignal();

  get signal(): AbortSignal {
    return this.#signal;
  }

  abort(reason?: unknown): void {
    abort(this.#signal, reason);
  }
}

for (const { name, prototype } of [Event, CustomEvent, EventTarget, AbortSignal, AbortController])
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
