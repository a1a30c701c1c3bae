// Forms and query hooks are written in a component, but rendering it does not send them.
import type { FlowReader } from '../../../flow/api.ts';
import type { Clone } from '../../../model/edges.ts';
import { nameOfId } from '../../../model/symbols.ts';
import { rowKind } from '../../engine/findings.ts';
import type { EntryDescription, Join } from '../../engine/findings.ts';
import type { RequestPlace } from './rows.ts';

export const OWN_CLONES = rowKind<Clone>('requests/own clones');

/** Gives such a place an entry point, whose handler is a clone of its function that does nothing else. */
export class OwnEntries {
  private readonly found: Join;
  private readonly flow: FlowReader;
  private readonly known = new Map<string, number>();

  constructor(found: Join, flow: FlowReader) {
    this.found = found;
    this.flow = flow;
  }

  form(place: RequestPlace, label: string, rule: string): number {
    return this.cloneFor(place, { category: 'ui_event', label, trigger: 'submit', rule });
  }

  query(place: RequestPlace, rule: string): number {
    const name = nameOfId(this.symbolOf(place));
    const label = `query ${name === '<module>' ? place.file : name}`;
    return this.cloneFor(place, { category: 'lifecycle_hook', label, trigger: 'render', needsOutcome: false, rule });
  }

  private cloneFor(place: RequestPlace, entry: Omit<EntryDescription, 'line'>): number {
    const symbol = this.symbolOf(place);
    const key = `${symbol} ${place.call}`;
    const known = this.known.get(key);
    if (known !== undefined) return known;
    const added = this.flow.cloneNumber(`entry ${key}`);
    this.found.emit(OWN_CLONES, { id: added, symbol, edges: [] });
    this.known.set(key, added);
    this.found.addEntry({ ...entry, file: place.file, line: place.line, handler: { symbol, clones: [added] } });
    return added;
  }

  private symbolOf({ clone }: RequestPlace): string {
    return this.flow.frame(clone)?.fn.id ?? '';
  }
}
