// Pieces of schemas for clients' messages, whose shapes change between versions. A detail that doesn't fit is dropped.
import * as z from 'zod/mini';

export const text = z.catch(z.string(), '');
export const count = z.catch(z.number().check(z.gte(0)), 0);
export const maybe = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
export const listOf = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.array(schema), []);

export const questions = listOf(
  z.object({ question: text, options: listOf(z.object({ label: text, description: text })) }),
);
