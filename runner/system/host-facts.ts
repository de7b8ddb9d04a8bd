import { z } from "zod";

const text = z.string().nullable();

export const hostFactsSchema = z.object({
  id: z.string(),
  name: z.string(),
  bootId: text,
  cpu: z.object({
    vendor: text,
    name: text,
    family: z.int().nullable(),
    model: z.int().nullable(),
    stepping: z.int().nullable(),
    microcode: text,
    count: z.int(),
    /** Of the core that was pinned, on a hybrid CPU. */
    kind: z.enum(["performance", "efficiency"]).optional(),
  }),
  kernel: z.string(),
  /** `uname -v`, which tells two builds of one release apart. */
  kernelBuild: z.string().optional(),
  commandLine: text,
  vulnerabilities: z.record(z.string(), text),
  governor: text,
  smt: text,
  hypervisor: text,
  node: z.string(),
});
export type HostFacts = z.infer<typeof hostFactsSchema>;
