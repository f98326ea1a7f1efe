// Apart from the import itself, so that help and completion can list the formats without loading it.
import { FORMATS } from '../../import/formats/index.ts';

export const IMPORT_FORMATS: string[] = Object.keys(FORMATS);
