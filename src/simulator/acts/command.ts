import { z } from 'zod';
import { SimulatorError } from '../errors.js';

export function checked<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new SimulatorError(z.prettifyError(parsed.error));
  return parsed.data;
}

/** A method that checks its arguments, so that code and the control API share one definition. */
export function command<Args extends z.ZodType<unknown[], unknown[]>, Result>(
  args: Args,
  run: (...parsed: z.output<Args>) => Result,
): (...given: z.input<Args>) => Result {
  return (...given) => run(...checked(args, given));
}

/** A last argument that may be left out. Every act takes `silent`, to send no callbacks. */
export const options = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z
    .strictObject({ silent: z.boolean(), ...shape })
    .partial()
    .optional();

export const quiet = options({});
export const text = z.string().min(1).max(1000);
export const userid = z.string().regex(/^[\w.@-]{1,64}$/, 'A userid is 1 to 64 letters, digits or _-.@');
export const noArguments = z.tuple([]);
