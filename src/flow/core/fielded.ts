// What all values with fields share.
import { appended, snapshot } from '../../model/collections.ts';
import { Log } from '../replay/log.ts';
import { now } from '../replay/reading.ts';
import { Tracked } from '../replay/tracked.ts';
import { Field } from './cells.ts';
import type { Cell } from './cells.ts';
import type { Holder, Value } from './values.ts';

interface HolderState {
  ownParents: readonly Holder[] | undefined;
  names: readonly string[] | undefined;
}

const BLANK: HolderState = { ownParents: undefined, names: undefined };
const NO_NAMES: readonly string[] = [];

/** What few of the millions of values need. */
class Extras {
  /** What was stored under a key that is not known. */
  unnamed: Field | undefined = undefined;
  /** Every field's values. */
  every: Field | undefined = undefined;
  keys: Field | undefined = undefined;
  constant: Cell | undefined = undefined;
  children: Log<Holder> | undefined = undefined;
  /** For a value that any task may name, such as a class's shared instance: its owner has set it up. */
  isSetUp = false;
}

export abstract class Fielded extends Tracked<HolderState> implements HolderState {
  ownParents: readonly Holder[] | undefined = undefined;
  names: readonly string[] | undefined = undefined;
  /** Only its owner knows of these: the fields that were opened without hiding its parents'. */
  inheriting: Field[] | undefined = undefined;
  /** All that any task has named, in an order that depends on earlier runs. */
  private fields: Map<string, Field> | undefined = undefined;
  alone: readonly Value[] | undefined = undefined;
  private knownExtras: Extras | undefined = undefined;

  get extras(): Extras {
    return (this.knownExtras ??= new Extras());
  }

  /** The same, without making them. */
  get extrasIfAny(): Extras | undefined {
    return this.knownExtras;
  }

  /** Prototypes, and objects that were spread or assigned into this one. */
  get parents(): readonly Holder[] | undefined {
    return this.seen().ownParents;
  }

  /** Those that have it as a parent. */
  get children(): Log<Holder> {
    return (this.extras.children ??= new Log());
  }

  /** Of the fields that code stores to, in the order in which that was found. */
  get writtenNames(): readonly string[] {
    return this.seen().names ?? NO_NAMES;
  }

  get writtenFields(): Field[] {
    return this.writtenNames.map((name) => this.fieldNamed(name));
  }

  get unnamed(): Field {
    return (this.extras.unnamed ??= new Field(this as unknown as Holder, ''));
  }

  /** The same cell each time, which may not be open. */
  fieldNamed(name: string): Field {
    let field = this.fields?.get(name);
    if (!field) (this.fields ??= new Map()).set(name, (field = new Field(this as unknown as Holder, name)));
    return field;
  }

  /** The field, if it is open. */
  ownField(name: string): Field | undefined {
    // Finding none is a read too, and needs a cell to be noted at.
    const field = now.reading && now.reading.home !== this.task ? this.fieldNamed(name) : this.fields?.get(name);
    return field?.isOpen ? field : undefined;
  }

  // For its owner.
  addParent(parent: Holder): void {
    this.touch();
    this.ownParents = appended(this.ownParents as Holder[] | undefined, parent);
  }

  addInheriting(field: Field): void {
    this.enrol();
    this.inheriting = appended(this.inheriting, field);
  }

  addName(name: string): void {
    this.touch();
    this.names = appended(this.names as string[] | undefined, name);
  }

  /** True only the first time in a run. */
  setUp(): boolean {
    if (this.extras.isSetUp) return false;
    this.enrol();
    return (this.extras.isSetUp = true);
  }

  protected get blank(): HolderState {
    return BLANK;
  }

  protected copy(): HolderState {
    return { ownParents: snapshot(this.ownParents), names: snapshot(this.names) };
  }

  protected clear(): void {
    this.ownParents = this.names = this.inheriting = undefined;
    if (this.knownExtras) this.knownExtras.isSetUp = false;
  }
}
