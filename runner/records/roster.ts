// fleet.json, in the folder of a study that was sent to hosts: where it went.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { BadInput } from "../system/errors.js";
import { writeWhole } from "../system/files.js";
import { inCache } from "../system/paths.js";
import { faultOf } from "../system/schema.js";
import { givenSchema } from "./format.js";

const optional = z.string().optional();

const hostSchema = z.object({
  /** Names its folder here, and its run there. */
  key: z.string().regex(/^[a-z0-9][\w-]*$/),
  title: z.string(),
  /** The host name or id that marks records as this host's, where their folder does not. */
  name: z.string(),
  given: givenSchema,
  /** It has left the hosts file, and may still be running. */
  isRetired: z.boolean().optional(),
  /** Without it, Slurm's commands are run here. */
  ssh: optional,
  identity: optional,
  sshConfig: optional,
  /** Options for sbatch. Without them, the study runs where ssh leads. */
  slurm: z.array(z.string()).optional(),
  folder: z.string(),
  node: optional,
  browsers: z.record(z.string(), optional),
});
export type FleetHost = z.infer<typeof hostSchema>;

const rosterSchema = z.object({
  version: z.literal(1),
  /** Random, so that a new folder here starts afresh there. */
  id: z.string().regex(/^\w+$/),
  /** What was asked, without the stopping rule. */
  parts: z.array(z.record(z.string(), z.unknown())),
  hosts: z.array(hostSchema),
});
export type Roster = z.infer<typeof rosterSchema>;

const pathIn = (folder: string): string => join(folder, "fleet.json");

export const folderOfHost = (folder: string, { key }: FleetHost): string =>
  join(folder, "hosts", key);

export function readRoster(folder: string): Roster | undefined {
  const path = pathIn(folder);
  if (!existsSync(path)) return undefined;
  try {
    return rosterSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    throw new BadInput(`${path}: ${faultOf(error)}`);
  }
}

export function writeRoster(folder: string, roster: Roster): void {
  writeWhole(markOf(roster), "");
  writeWhole(pathIn(folder), `${JSON.stringify(roster, null, 2)}\n`);
}

const markOf = ({ id }: Roster): string => inCache("fleets", id);

/** A folder from someone else must not decide where this user logs in, or with what ssh config. */
export const isOwn = (roster: Roster): boolean => existsSync(markOf(roster));
