import { SETTINGS_FILE } from '../model/settings.ts';
import type { OutOfSight } from '../model/sight.ts';
import type { SymbolId } from '../model/symbols.ts';

/** A use of a symbol that the compiler does not see. */
export interface HiddenUse extends OutOfSight {
  /**
   * What must not change. `presence`: the symbol, under any name. `export`: also the name under which it is exported.
   * `name`: also its own name. `name only`: its name, though that does not keep it in use.
   */
  needs: 'presence' | 'export' | 'name' | 'name only';
  /** What uses it: a tool, a loader, or code, a template or a setup file that is not read; or only its name says so. */
  by: 'tool' | 'loader' | 'code' | 'template' | 'setup' | 'convention';
  /** It holds only while this symbol is in use. */
  because?: SymbolId;
  /** It may be a mere coincidence of names. */
  weak?: boolean;
}

export const LIST_AS_ENTRY = `List what is run from outside under "entries" in ${SETTINGS_FILE}.`;
