// The compiler's process, as the states that come from one reading of the disk share it.
import type { API, ModuleResolver, Snapshot } from 'typescript/sync';
import type { WorkspaceScan } from '../../workspace/scan.ts';
import { guarded, startCompiler } from '../client/process.ts';
import { type Ask, likelySpecifiers } from '../projects/bridge.ts';
import { Libraries } from '../projects/libraries.ts';

type Held = Snapshot | ModuleResolver;

export class Host {
  readonly api: API;
  readonly libraries: Libraries;
  /** The imports that the compiler has had to ask about. */
  readonly asked: Map<string, Ask>;
  /** What the state of the disk holds in the process, and what the states of an edit do. */
  readonly lasting: Held[] = [];
  readonly passing: Held[] = [];
  readonly #specifiers: Map<string, { text: string; found: string[] }>;

  /** It takes over the process of `earlier`, for which the same packages must have been installed. */
  constructor(scan: WorkspaceScan, earlier?: Host) {
    this.api = earlier?.api ?? guarded(() => startCompiler(scan, true));
    this.libraries = new Libraries(this.api, earlier?.libraries);
    this.asked = earlier?.asked ?? new Map<string, Ask>();
    this.#specifiers = new Map(earlier && earlier.#specifiers);
  }

  /** False once its process has gone. */
  get isAlive(): boolean {
    try {
      this.api.createModuleResolver({}).dispose();
      return true;
    } catch {
      return false;
    }
  }

  specifiersIn(path: string, text: string): string[] {
    let known = this.#specifiers.get(path);
    if (known?.text !== text) this.#specifiers.set(path, (known = { text, found: likelySpecifiers(text) }));
    return known.found;
  }

  /** Frees all that only the states of an edit needed. */
  endEdit(): void {
    for (const held of this.passing.splice(0).reverse()) held.dispose();
  }

  /** Frees all that it holds, and leaves the process to its successor. */
  retire(): void {
    this.endEdit();
    for (const held of this.lasting.splice(0).reverse()) held.dispose();
    this.libraries.dispose();
  }

  close(): void {
    try {
      this.api.close();
    } catch {
      // The process has gone already.
    }
  }
}
