// What a guard runs, and whether it makes the client say who it is.
import type { Frame, LibraryCall } from '../../../flow/core/frames.ts';
import type { ClassValue, Value } from '../../../flow/core/values.ts';
import { addTo } from '../../../model/collections.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { authenticationOf } from '../../families/routing/routes.ts';
import type { Annotation } from './annotations.ts';
import type { Step } from './enhancers.ts';
import { argumentsOf, classesOf, fieldOf, frameOfMethod, libraryParents, listOf, madeBy, textsOf } from './values.ts';

/** The strategies whose own name is not their package's. */
const STRATEGY_NAMES: Record<string, string> = {
  'passport-http': 'basic',
  'passport-http-bearer': 'bearer',
  'passport-google-oauth20': 'google',
  'passport-google-oauth2': 'google',
  'passport-github2': 'github',
};
/** Metadata that a guard reads in order to let everyone in. */
const EXEMPTION = /public|anonymous|unprotected|(?:skip|no|without|disable)[\W_]?(?:jwt)?[\W_]?auth/i;

export class Guards {
  private readonly cx: Recognition;
  private readonly strategies = new Map<string, ClassValue[]>();
  private readonly defaults: string[];
  private readonly reads: LibraryCall[];

  constructor(cx: Recognition) {
    this.cx = cx;
    for (const owner of cx.solver.classes) {
      if (owner.construct.environment.forTests) continue;
      for (const name of strategyNames(owner)) addTo(this.strategies, name, owner);
    }
    const options = cx
      .calls('nestjs', '<@nestjs/passport>.PassportModule.register')
      .flatMap(({ call }) => argumentsOf(call));
    this.defaults = textsOf(fieldOf(options, 'defaultStrategy'));
    this.reads = cx.calls('nestjs', '<@nestjs/core>.Reflector#.get*').map(({ call }) => call);
  }

  /** `own` is the guard's own code, and `metadata` the annotations of the route that it guards. */
  step(guard: Value, own: Step, metadata: Annotation[]): Step {
    if (this.isExempt(own.frames, metadata)) return own;
    const [owner] = classesOf([guard]);
    const passport = (owner ? libraryParents(owner) : [guard]).map(passportGuard).find(Boolean);
    if (!passport) {
      const isOpaque = own.frames.length > 0 && owner !== undefined && libraryParents(owner).length === 0;
      return {
        ...own,
        authentication: authenticationOf(this.cx, [], own.frames) ?? (isOpaque ? 'unknown' : undefined),
      };
    }
    const names = passport.args.cells.length > 0 ? textsOf(argumentsOf(passport)) : this.defaults;
    const strategies = names.flatMap((name) => this.strategies.get(name) ?? []);
    const validators = strategies.flatMap((strategy) => frameOfMethod(strategy, 'validate') ?? []);
    const verdict = owner && frameOfMethod(owner, 'handleRequest');
    const letsAnyoneIn = names.includes('anonymous') || (verdict !== undefined && !mayThrow(verdict));
    return {
      name: owner || names.length === 0 ? own.name : `AuthGuard(${names.join(', ')})`,
      frames: [...own.frames, ...validators, ...(verdict ? [verdict] : [])],
      authentication: letsAnyoneIn ? 'optional' : 'required',
    };
  }

  /** Whether the guard looks for a mark such as `@Public()`, and the route has it. */
  private isExempt(frames: Frame[], metadata: Annotation[]): boolean {
    const marks = metadata.filter(({ name }) => name === 'SetMetadata');
    if (marks.length === 0) return false;
    const near = new Set([...frames, ...frames.flatMap(calledBy)]);
    const read = this.reads.filter(({ site }) => near.has(site.frame)).flatMap(({ args }) => listOf(args.cells[0]));
    return marks.some(({ call }) => {
      const keys = [...listOf(call.args.cells[0]), ...call.callees].filter((key) => read.includes(key));
      return (
        keys.length > 0 &&
        [...textsOf(keys), call.site.fact.text, call.site.frame.fn.name].some((name) => EXEMPTION.test(name))
      );
    });
  }
}

function calledBy({ sites }: Frame): Frame[] {
  return sites.flatMap(({ targets }) => targets.map(({ frame }) => frame));
}

function mayThrow(frame: Frame): boolean {
  const defersToPassport = frame.sites.some(({ fact }) => fact.name === 'handleRequest');
  return defersToPassport || [frame, ...calledBy(frame)].some(({ fn }) => fn.facts.throws?.length);
}

function passportGuard(value: Value): LibraryCall | undefined {
  const isConstructed = value.kind === 'library' && value.path.kind === 'result' && value.path.call.construct;
  return madeBy(isConstructed && value.path.kind === 'result' ? value.path.call.callees[0] : value, 'AuthGuard');
}

function strategyNames(owner: ClassValue): string[] {
  const call = libraryParents(owner)
    .map((parent) => madeBy(parent, 'PassportStrategy'))
    .find(Boolean);
  if (!call) return [];
  if (call.args.cells[1]) return textsOf(listOf(call.args.cells[1]));
  return listOf(call.args.cells[0]).flatMap((strategy) =>
    strategy.kind === 'library'
      ? (STRATEGY_NAMES[strategy.package] ?? strategy.package.replace(/^.*passport-/, ''))
      : [],
  );
}
