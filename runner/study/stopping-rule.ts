import { z } from "zod";
import { coreStates } from "../system/core-states.js";

/** A study stops when it meets any of these. None may depend on where an interval lies. */
export const stoppingRuleSchema = z.object({
  blocks: z.int().optional(),
  /** Seconds, over all sittings on this host. */
  budget: z.number().optional(),
  /** Half the width of the widest interval, as a fraction. */
  precision: z.number().optional(),
  /** The state that the turns and the precision aim at. */
  core: z.enum(coreStates).optional(),
  /** Each boot starts the count again. */
  perBoot: z.boolean().optional(),
});
export type StoppingRule = z.infer<typeof stoppingRuleSchema>;
