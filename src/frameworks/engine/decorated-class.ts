// The decorators of a class and of those that it extends, for frameworks that read them through inheritance.
import type { ClassValue, Closure, Frame, Site } from '../../flow/api.ts';
import type { Path } from '../../model/rules.ts';
import type { Match } from './calls.ts';
import { decoratorsOf } from './decorators.ts';
import type { Application, Decorator } from './decorators.ts';
import type { FileScan } from './file-scan.ts';

export type Applied = Match & { applied: Application; written: Site };
type Paths = Path | Path[] | undefined;

export class DecoratedClass {
  readonly owner: ClassValue;
  /** By name, inherited ones included. */
  readonly methods: Map<string, Closure>;
  private readonly file: FileScan;
  private readonly library: string;
  /** The class's own come first. */
  private readonly decorators: (Decorator & { isOwn: boolean; isOverridden: boolean })[];

  constructor(file: FileScan, library: string, owner: ClassValue) {
    const { flow } = file;
    this.file = file;
    this.library = library;
    this.owner = owner;
    const lineage = flow.lineage(owner);
    const declaring = (member: string): ClassValue | undefined =>
      lineage.find(({ prototype }) => flow.ownField(prototype, member)?.defined);
    this.decorators = lineage.flatMap((each) =>
      decoratorsOf(flow, each).map((decorator) => {
        const { member } = decorator.target;
        const isOverridden = member !== undefined && (declaring(member) ?? each) !== each;
        return { ...decorator, isOwn: each === owner, isOverridden };
      }),
    );
    this.methods = this.decorators.length > 0 ? flow.methods(owner) : new Map<string, Closure>();
  }

  /** Wherever they are. An override has only its own, unless `keepsOverridden`. */
  all(paths: Paths, keepsOverridden = false): Applied[] {
    return this.matches(paths, ({ isOverridden }) => keepsOverridden || !isOverridden);
  }

  /** Those of the class and of its constructor's parameters. */
  onClass(paths: Paths, inherits = true): Applied[] {
    return this.matches(paths, ({ target, isOwn }) => target.member === undefined && (inherits || isOwn));
  }

  /** Those of a member and of its parameters. */
  onMember(member: string, paths: Paths, keepsOverridden = false): Applied[] {
    return this.matches(paths, (it) => it.target.member === member && (keepsOverridden || !it.isOverridden));
  }

  /** The libraries' decorators of a method's parameters, whichever they are. */
  onParameters(member: string): Decorator[] {
    return this.decorators.filter(
      ({ target, isOverridden }) => target.member === member && target.parameter !== undefined && !isOverridden,
    );
  }

  /** The frame that runs when a framework calls that method on the class's instance. */
  frameOf(member: string): Frame | undefined {
    const method = this.methods.get(member);
    return method && this.file.flow.outsideFrame(method, this.owner);
  }

  private matches(paths: Paths, isWanted: (decorator: DecoratedClass['decorators'][number]) => boolean): Applied[] {
    return this.decorators.filter(isWanted).flatMap(({ call, frame, line, target, site }) => {
      const [match] = this.file.matchesAt(call, this.library, paths);
      return match ? { ...match, frame, line, applied: { frame, line, target }, written: site } : [];
    });
  }
}
