import type { Client } from '../../../clients/client.ts';
import type { ProgressOptions } from '../../../model/reports/progress.ts';

export type LiveRequest = {
  root: string;
  client: Client;
  /** From --as. */
  name: string | undefined;
  options: ProgressOptions;
};
