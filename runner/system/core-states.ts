/** Whether the core's other hardware thread is idle or busy. */
export const coreStates = ["alone", "shared"] as const;
export type CoreState = (typeof coreStates)[number];

/** A shared core reads at most three quarters of its width, and one that is alone over nine tenths. */
export const isSharedAt = (fullWidth: number, width: number): boolean => width < 0.85 * fullWidth;
