// What a guard runs, and whether it makes the client say who it is.
import type { ClassValue, FlowReader, Frame, LibraryCall, Value } from '../../../flow/api.ts';
import type { DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { authenticationOf } from '../../families/routing/evidence.ts';
import type { Step } from './enhancers.ts';
import { argumentsOf, classOf, frameOfMethod, madeBy, NAME, NEST } from './values.ts';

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
/** What `Reflector.createDecorator()` returns sets metadata, with itself as the key. */
const METADATA = [`${NEST}.SetMetadata`, `${NEST}.Reflector.createDecorator()`];

const STRATEGIES = rowKind<{ name: string; clone: number }>('nestjs/strategies');
const DEFAULT_STRATEGIES = rowKind<string>('nestjs/default-strategies');

export interface Guard {
  /** The ids of the metadata keys that it looks for. */
  reads: string[];
  /** With no `strategies` it uses the default. `verdict` holds the frame of its `handleRequest`. */
  passport?: { strategies: string[] | undefined; verdict: number[]; isLenient: boolean; isBare: boolean };
}

export function scanStrategies(file: FileScan): void {
  for (const owner of file.classes) {
    for (const name of strategyNames(file.flow, owner)) {
      const frame = frameOfMethod(file.flow, owner, 'validate');
      if (frame) file.emit(STRATEGIES, { name, clone: frame.id });
    }
  }
  for (const match of file.calls(NAME, `${NEST}.PassportModule.register`))
    for (const name of file.read.texts(match, '{arg0.defaultStrategy}')) file.emit(DEFAULT_STRATEGIES, name);
}

/** `frames` are the guard's own code. */
export function describeGuard(file: FileScan, value: Value, frames: Frame[]): Pick<Step, 'guard' | 'authentication'> {
  const { flow } = file;
  const near = [...frames, ...frames.flatMap((frame) => calledBy(flow, frame))].flatMap((frame) => flow.sites(frame));
  const lookups = near.flatMap((site) => file.matchesAt(flow.libraryCall(site), NAME, `${NEST}.Reflector#.get*`));
  const reads = lookups.flatMap(({ call }) => flow.elements(call.args.cells[0])).map((key) => file.idOf(key));
  const owner = classOf(value);
  const bases = owner ? flow.libraryBases(owner) : [value];
  const call = bases.map((base) => passportGuard(flow, base)).find(Boolean);
  if (!call) {
    const isOpaque = frames.length > 0 && bases.length === 0;
    return {
      guard: { reads },
      authentication: authenticationOf(file, [], frames) ?? (isOpaque ? 'unknown' : undefined),
    };
  }
  const strategies = call.args.cells.length > 0 ? flow.texts(argumentsOf(flow, call)) : undefined;
  const verdict = frameOfMethod(flow, owner, 'handleRequest');
  const isLenient = verdict !== undefined && !mayThrow(flow, verdict);
  return {
    guard: { reads, passport: { strategies, verdict: verdict ? [verdict.id] : [], isLenient, isBare: !owner } },
  };
}

/** The ids of the keys of a route's marks such as `@Public()`. */
export function exemptionsOf(file: FileScan, decorated: DecoratedClass, member: string): string[] {
  const { flow } = file;
  return [...decorated.onMember(member, METADATA), ...decorated.onClass(METADATA)].flatMap(({ call }) => {
    const names = [call.site.fact.text, call.site.frame.fn.name];
    return [...flow.elements(call.args.cells[0]), ...flow.callees(call)]
      .filter((key) => [...flow.texts([key]), ...names].some((name) => EXEMPTION.test(name)))
      .map((key) => file.idOf(key));
  });
}

/** The step as it runs for a route with these exemptions. */
export function resolveGuard(found: Join, step: Step, exemptions: string[]): Step {
  const { reads = [], passport } = step.guard ?? {};
  if (reads.some((key) => exemptions.includes(key))) return { ...step, authentication: undefined };
  if (!passport) return step;
  const names = passport.strategies ?? [...new Set(found.rows(DEFAULT_STRATEGIES))];
  const validators = names.flatMap((name) => found.rows(STRATEGIES).filter((strategy) => strategy.name === name));
  return {
    ...step,
    name: passport.isBare && names.length > 0 ? `AuthGuard(${names.join(', ')})` : step.name,
    clones: [...step.clones, ...validators.map(({ clone }) => clone), ...passport.verdict],
    authentication: passport.isLenient || names.includes('anonymous') ? 'optional' : 'required',
  };
}

function calledBy(flow: FlowReader, caller: Frame): Frame[] {
  return flow.sites(caller).flatMap((site) => flow.targets(site).map(({ frame }) => frame));
}

function mayThrow(flow: FlowReader, frame: Frame): boolean {
  const defersToPassport = flow.sites(frame).some(({ fact }) => fact.name === 'handleRequest');
  return defersToPassport || [frame, ...calledBy(flow, frame)].some(({ fn }) => fn.facts.throws?.length);
}

/** `AuthGuard('jwt')`, or an instance of it. */
function passportGuard(flow: FlowReader, value: Value): LibraryCall | undefined {
  const made = value.kind === 'library' && value.path.kind === 'result' ? value.path.call : undefined;
  return madeBy(flow, made?.construct ? flow.callees(made)[0] : value, 'AuthGuard');
}

function strategyNames(flow: FlowReader, owner: ClassValue): string[] {
  const [call] = flow.libraryBases(owner).flatMap((base) => madeBy(flow, base, 'PassportStrategy') ?? []);
  const [strategies, names] = call?.args.cells ?? [];
  if (names) return flow.texts(names);
  const packages = flow.values(strategies).flatMap((value) => (value.kind === 'library' ? value.package : []));
  return packages.map((name) => STRATEGY_NAMES[name] ?? name.replace(/^.*passport-/, ''));
}
