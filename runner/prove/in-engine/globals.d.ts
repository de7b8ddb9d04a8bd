/* eslint-disable @typescript-eslint/no-explicit-any, @typescript-eslint/no-unsafe-function-type --
   probes take every kind of container, and some functions are made from text */

type Tier = "Ignition" | "Sparkplug" | "Maglev" | "Turbofan";
type Accessor = (container: any, index: number) => any;

interface Tiers {
  names: Tier[];
  isTracing: boolean;
  /** Starts or stops the tracer, while `isTracing`. */
  breakpoint: Function;
  /** Calls its first argument with the others, between two breakpoints. */
  callTraced: Function;
  isIn(tier: Tier, f: Accessor): boolean;
  /** Returns a fresh copy of `source`, with the type feedback that `train` gives it. */
  compile(tier: Tier, source: Accessor, train: (f: Accessor) => void): Accessor;
}

interface Probe {
  make(): any;
  /** Bytes from one index to the next. */
  stride: number;
  code: Accessor;
  /** Gives the code further type feedback. */
  train?(f: Accessor, container: any): void;
  /** Returns the code's first argument, for code whose index is not its second. */
  prepare?(container: any, index: number): unknown;
  /** Wraps code that takes other arguments. */
  via?(f: Accessor): Accessor;
  /** The one tier that has this kind of access. */
  onlyIn?: Tier;
  /** The code has its own breakpoints. */
  marksItself?: boolean;
}
