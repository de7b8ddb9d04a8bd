// Why an engine or host cannot toggle a mitigation.

import type { Engine } from "../engines/engine.js";
import type { EngineSwitch, Mitigation } from "../study/catalogue.js";
import type { Scoring } from "../study/plan.js";
import { observerOf } from "./observers.js";

async function objectionTo(settings: EngineSwitch, engine: Engine): Promise<string | undefined> {
  for (const side of ["on", "off"] as const) {
    const binary = settings.binaries?.[side];
    if (!binary && settings[side].length === 0) continue;
    const found = binary ? await engine.from(binary) : engine;
    const objection = typeof found === "string" ? found : await found.objectionTo(settings[side]);
    if (objection) return objection;
  }
  return undefined;
}

export type HostObstacle = (mitigation: Mitigation, engine: string) => string | undefined;

const obstacleHere: HostObstacle = (mitigation, engine) =>
  observerOf(mitigation, engine)?.obstacle?.();

export interface Circumstances {
  scoring?: Scoring;
  /** Given where the study has tenants. */
  tenants?: { shareProcess: boolean };
  /** For planning another host's arms. */
  obstacleOfHost?: HostObstacle;
}

export async function obstacleTo(
  mitigation: Mitigation,
  engine: Engine,
  circumstances: Circumstances = {},
): Promise<string | undefined> {
  const { scoring, tenants, obstacleOfHost = obstacleHere } = circumstances;
  for (const member of mitigation.members ?? []) {
    const obstacle = await obstacleTo(member, engine, circumstances);
    if (obstacle) return `it holds ${member.name}, and ${obstacle}`;
  }
  const { engines, process, members, needs } = mitigation;
  const settings = engines?.[engine.name];
  if (!settings && !process && !members) return `${engine.name} does not have it`;
  if (settings?.unavailable) return settings.unavailable;
  if (settings?.needsTenants && !tenants) return `${engine.name} has it only with --tenants`;
  if (mitigation.needsOwnCage && tenants?.shareProcess)
    return "the tenants of one process share its cage. Give each its own with --hold site-isolation";
  const obstacle =
    obstacleOfHost(mitigation, engine.name) ?? (settings && (await objectionTo(settings, engine)));
  if (obstacle || !needs || !scoring || needs.scoring === scoring) return obstacle;
  return `it needs --scoring ${needs.scoring}, because ${needs.because}`;
}
