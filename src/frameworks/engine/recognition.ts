// The old name of a FileScan, for the hooks that have not been converted.
export type { Conditions, FileScan as Recognition, Handler, NewEntry, Place } from './file-scan.ts';
export { printable } from './targets.ts';
