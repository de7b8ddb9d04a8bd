import { z } from "zod";
import { messageOf } from "./errors.js";

/** It stops at the first fault, since a list of millions of them would fill the memory. */
export const parseToFirstFault = <T>(schema: z.ZodType<T>, value: unknown): T =>
  schema.parse(value, { abortEarly: true } as object);

/** Why a file could not be parsed, or did not fit its schema. */
export const faultOf = (error: unknown): string =>
  error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
