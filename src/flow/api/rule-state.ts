// What a rule may keep while solving: for all tasks, or for one run of one task.
import { Field, Flag } from '../core/cells.ts';
import type { Cell } from '../core/cells.ts';
import type { Frame } from '../core/frames.ts';
import type { Site } from '../core/sites.ts';
import type { Solver } from '../core/solver.ts';
import { LibraryValue } from '../core/values.ts';
import { Log } from '../replay/log.ts';
import { now } from '../replay/reading.ts';
import * as heap from '../rules/heap.ts';
import type { SharedList } from './builder.ts';

export class RuleState {
  protected readonly s: Solver;
  /** The call that the running rule is about. What the rule makes is filed under it, to be found again in a replay. */
  protected about: Site | undefined;

  constructor(solver: Solver) {
    this.s = solver;
  }

  get inTests(): boolean {
    return this.s.inTests;
  }

  slot(space: unknown, key: unknown): Cell {
    const slot = this.common(Field, space, key, () => new Field(this.s.scripts, ''));
    return heap.ask(this.s, slot, heap.markOpen, Flag.Open);
  }

  shared<Item>(space: unknown, key?: unknown): SharedList<Item> {
    return this.common(Log, space, key, () => this.sharedList(new Log<Item>()));
  }

  local<T>(space: unknown, key: unknown, make: () => T): T {
    return this.s.own.memo(space, key, make);
  }

  sharedPackage(space: unknown, specifier: string): LibraryValue {
    const make = (): LibraryValue =>
      new LibraryValue(this.s.commons, { kind: 'import', specifier }, { source: 'package', package: specifier });
    return this.common(LibraryValue, space, specifier, make);
  }

  ownFrames(): Frame[] {
    return [...this.s.own.frames];
  }

  memo<T>(site: Site, key: unknown, make: () => T): T {
    return site.task === now.task ? site.memo(key, make) : this.local(site, key, make);
  }

  first(site: Site, key: unknown): boolean {
    let isFirst = false;
    this.memo(site, key, () => (isFirst = true));
    return isFirst;
  }

  /** Before solving no task is running, so the work is noted, for each run of the commons to do. */
  protected act(work: () => void): void {
    if (now.task) work();
    else this.s.setUp.push(work);
  }

  protected resumed<T>(visit: (given: T) => void): (given: T) => void {
    const { about } = this;
    return now.isRecording ? (given) => this.concerning(about, visit, given) : visit;
  }

  protected concerning<T>(site: Site | undefined, work: (given: T) => void, given: T): void {
    const outer = this.about;
    this.about = site;
    work(given);
    this.about = outer;
  }

  private common<T>(kind: unknown, space: unknown, key: unknown, make: () => T): T {
    const ofSpace = this.s.common(kind, space, () => ({}));
    return this.s.common(ofSpace, key, make);
  }

  private sharedList<Item>(log: Log<Item>): SharedList<Item> {
    return {
      add: (item) => this.act(() => log.add(item)),
      get items() {
        return log.items;
      },
      get isEmpty() {
        return log.isEmpty;
      },
      watch: (visit) => {
        const { inTests } = this;
        // What tests add must not change production code.
        const watcher = this.resumed((item: Item) => void (this.inTests === inTests && visit(item)));
        this.act(() => log.watch(watcher));
      },
    };
  }
}
