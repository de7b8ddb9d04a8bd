import { setTimeout as sleep } from "node:timers/promises";

export async function until(isReady, what, seconds = 120) {
  for (let tries = seconds * 10; tries > 0; tries--) {
    const result = await isReady();
    if (result) return result;
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`);
}
