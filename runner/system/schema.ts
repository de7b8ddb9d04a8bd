import { z } from "zod";
import { messageOf } from "./errors.js";

/** Why a file could not be parsed, or did not fit its schema. */
export const faultOf = (error: unknown): string =>
  error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
