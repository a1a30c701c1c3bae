import { ChainMapError } from './errors.ts';
import { SETTINGS_FILE } from './settings.ts';

export function outOfMemory(whatHappened: string, cause?: unknown): ChainMapError {
  const advice = `Leave out folders with "exclude" in ${SETTINGS_FILE}, or raise --max-old-space-size in NODE_OPTIONS.`;
  return new ChainMapError('out_of_memory', `${whatHappened} ${advice}`, { cause });
}
