import type { ProcedureFile } from '../core/procedures/catalog.js';
import { type Catalog, readCatalog } from '../core/procedures/catalog.js';
import { remembered } from '../core/remember.js';

/** The files in `procedures/`, in the order in which they run. Importing them puts them in the bundle. */
export const BUILT_INS: readonly { id: string }[] = [];

export const catalogOf = remembered((files: readonly ProcedureFile[]): Catalog => readCatalog(BUILT_INS, files));
