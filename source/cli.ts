import { dispatch } from './cli/dispatch.ts';
import { whenOutputFails } from './cli/output.ts';
import { CATALOG } from './commands/catalog.ts';

// A reader that has seen enough, as `head` does, is no failure.
whenOutputFails((error) => process.exit(error.code === 'EPIPE' ? 0 : 1));

void dispatch(CATALOG, process.argv.slice(2)).then(({ exitCode = 0, exitsAtOnce }) => {
  process.exitCode = exitCode;
  if (exitsAtOnce) process.exit();
});
