// A network's delay and bandwidth, applied to the bytes of each connection, and so without root.

import type { Socket } from "node:net";
import { Duplex } from "node:stream";
import type { Network } from "../../study/network.js";

/** Connections share the link in pieces of this size. */
const pieceBytes = 4 * 1460;

/** One direction, which all connections share. */
class Lane {
  private freeAt = 0;

  constructor(private readonly kbps = Infinity) {}

  /** When the last of these bytes will have left. */
  send(bytes: number, earliest: number): number {
    this.freeAt = Math.max(this.freeAt, performance.now()) + (8 * bytes) / this.kbps;
    return Math.max(this.freeAt, earliest);
  }
}

/** Runs tasks at their times, in order. */
class Timetable {
  private readonly queue: { time: number; task: () => void }[] = [];

  add(time: number, task: () => void): void {
    if (this.queue.push({ time, task }) === 1) this.run();
  }

  private run(): void {
    for (let next; (next = this.queue[0]);) {
      const wait = next.time - performance.now();
      // A timer is late by half a millisecond on average.
      if (wait > 0.5) return void setTimeout(() => this.run(), wait);
      next.task();
      this.queue.shift();
    }
  }
}

export class Link {
  private readonly up: Lane;
  private readonly down: Lane;

  constructor(private readonly network: Network) {
    [this.up, this.down] = [new Lane(network.upKbps), new Lane(network.downKbps)];
  }

  /** The server's end of a connection that the browser began at `opened`. */
  across(socket: Socket, opened: number): Duplex {
    const { roundTripMs } = this.network;
    const [toServer, toBrowser, departures] = [new Timetable(), new Timetable(), new Timetable()];
    const sendDown = (bytes: Buffer, done: () => void): void => {
      const piece = this.network.downKbps ? bytes.subarray(0, pieceBytes) : bytes;
      const left = this.down.send(piece.length, 0);
      toBrowser.add(left + roundTripMs / 2, () => socket.write(piece));
      const rest = bytes.subarray(piece.length);
      // The next piece is booked a little early, so that a late timer leaves no gap.
      departures.add(left - 2, () => (rest.length > 0 ? sendDown(rest, done) : done()));
    };
    const end = new Duplex({
      read() {},
      write: (bytes: Buffer, _, done) => sendDown(bytes, done),
      destroy(error, done) {
        toBrowser.add(performance.now() + roundTripMs / 2, () => socket.end());
        done(error);
      },
      final(done) {
        toBrowser.add(performance.now() + roundTripMs / 2, () => socket.end());
        done();
      },
    });
    socket.on("data", (bytes: Buffer) => {
      // TCP's handshake comes first.
      const left = this.up.send(bytes.length, opened + roundTripMs);
      toServer.add(left + roundTripMs / 2, () => end.push(bytes));
    });
    socket.on("close", () => toServer.add(performance.now(), () => end.destroy()));
    socket.resume();
    return end;
  }
}
