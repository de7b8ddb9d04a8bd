// A channel within one thread, which React and others use to queue a task.

export class MessageEvent extends Event {
  readonly data: unknown;

  constructor(type: string, init?: MessageEventInit<unknown>) {
    super(type, init);
    this.data = init?.data === undefined ? null : init.data;
  }
}

type Listener = (event: Event) => void;

class MessagePort extends EventTarget {
  #other: MessagePort | undefined;
  #listener: Listener | null = null;
  /** Messages wait here until the port is started. */
  #waiting: unknown[] | undefined = [];

  constructor(other?: MessagePort) {
    super();
    if (other) [this.#other, other.#other] = [other, this];
    super.addEventListener("message", (event) => this.#listener?.(event));
  }

  get onmessage(): Listener | null {
    return this.#listener;
  }

  set onmessage(listener: Listener | null) {
    this.#listener = listener;
    this.start();
  }

  /** In Node, this starts the port too. */
  override addEventListener(...given: Parameters<EventTarget["addEventListener"]>): void {
    super.addEventListener(...given);
    if (given[0] === "message") this.start();
  }

  postMessage(data: unknown, options?: Transferable[] | StructuredSerializeOptions): void {
    const copy = structuredClone(data, Array.isArray(options) ? { transfer: options } : options);
    if (this.#other) this.#other.#receive(copy);
  }

  #receive(data: unknown): void {
    if (this.#waiting) this.#waiting.push(data);
    else setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data })));
  }

  start(): void {
    const waiting = this.#waiting ?? [];
    this.#waiting = undefined;
    for (const data of waiting) this.#receive(data);
  }

  close(): void {
    if (this.#other) this.#other = this.#other.#other = undefined;
  }
}

export class MessageChannel {
  readonly port1 = new MessagePort();
  readonly port2 = new MessagePort(this.port1);
}
