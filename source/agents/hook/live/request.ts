import type { ProgressOptions } from '../../../model/progress.ts';
import type { Client } from '../event.ts';

export type LiveRequest = {
  root: string;
  client: Client;
  /** From --as. */
  name: string | undefined;
  options: ProgressOptions;
};
