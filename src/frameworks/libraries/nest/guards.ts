// What a guard runs besides its own code, and the metadata that it may read.
import type { ClassValue, FlowReader, LibraryCall, Value } from '../../../flow/api.ts';
import type { Applied, DecoratedClass } from '../../engine/decorated-class.ts';
import type { FileScan } from '../../engine/file-scan.ts';
import { rowKind } from '../../engine/findings.ts';
import type { Join } from '../../engine/findings.ts';
import { markOf } from '../../families/access/combining.ts';
import type { Mark } from '../../families/access/combining.ts';
import type { Runs, Task } from '../../families/access/task.ts';
import { STRATEGY_PACKAGES } from '../passport.ts';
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
/** What `Reflector.createDecorator()` returns sets metadata, with itself as the key. */
const METADATA = [`${NEST}.SetMetadata`, `${NEST}.Reflector.createDecorator()`];

const STRATEGIES = rowKind<{ name: string; clone: number }>('nestjs/strategies');
const DEFAULT_STRATEGIES = rowKind<string>('nestjs/default-strategies');

/** With no `strategies` it uses the default. `verdict` holds the frame of its `handleRequest`. */
export interface PassportGuard {
  strategies: string[] | undefined;
  verdict: number[];
  isBare: boolean;
}

/** The decorators that set it on a route's method and on its class. Of several for one key, the first counts. */
export type Metadata = Record<'member' | 'owner', Mark[]>;

export interface Marked extends Pick<Task, 'method' | 'path' | 'library'> {
  metadata: Metadata;
}

export function scanStrategies(file: FileScan): void {
  for (const owner of file.classes) {
    const { names, packages } = strategyOf(file.flow, owner);
    for (const name of names) {
      for (const from of packages) file.emit(STRATEGY_PACKAGES, { name, package: from });
      const frame = frameOfMethod(file.flow, owner, 'validate');
      if (frame) file.emit(STRATEGIES, { name, clone: frame.id });
    }
  }
  for (const match of file.calls(NAME, `${NEST}.PassportModule.register`))
    for (const name of file.read.texts(match, '{arg0.defaultStrategy}')) file.emit(DEFAULT_STRATEGIES, name);
}

/** Undefined unless it is Passport's `AuthGuard`, or extends it. */
export function passportOf(flow: FlowReader, value: Value): PassportGuard | undefined {
  const owner = classOf(value);
  const call = (owner ? flow.libraryBases(owner) : [value]).map((base) => passportGuard(flow, base)).find(Boolean);
  if (!call) return undefined;
  const strategies = call.args.cells.length > 0 ? flow.texts(argumentsOf(flow, call)) : undefined;
  const verdict = frameOfMethod(flow, owner, 'handleRequest');
  return { strategies, verdict: verdict ? [verdict.id] : [], isBare: !owner };
}

export function metadataOf(file: FileScan, decorated: DecoratedClass, member: string): Metadata {
  const marks = (matches: Applied[]): Mark[] => matches.map((match) => markOf(file, match));
  return { member: marks(decorated.onMember(member, METADATA)), owner: marks(decorated.onClass(METADATA)) };
}

export function strategiesOf(found: Join, { strategies }: PassportGuard): string[] {
  return strategies ?? [...new Set(found.rows(DEFAULT_STRATEGIES))];
}

/** Whether the route's marks make the guard leave out a strategy that would look at credentials. */
function isExempt(found: Join, step: Step, route: Marked): boolean {
  const { method, path, metadata, library } = route;
  if (step.clones.length === 0 || metadata.member.length + metadata.owner.length === 0) return false;
  const handler = { name: '', runs: { values: [], says: 'none' as const }, clones: [] };
  const task = { method, path, file: '', line: 0, library, symbol: '', handler, notes: metadata };
  const looks = (runs: Runs): boolean => found.judge({ ...task, steps: [{ ...step, runs }] }).authentication !== 'none';
  return !looks(step.runs) && looks({ ...step.runs, values: [] });
}

/** The step with the strategies that it runs for this route. */
export function resolveGuard(found: Join, step: Step, route: Marked): Step {
  const { passport } = step;
  if (!passport || isExempt(found, step, route)) return step;
  const names = strategiesOf(found, passport);
  const validators = names.flatMap((name) => found.rows(STRATEGIES).filter((strategy) => strategy.name === name));
  return {
    ...step,
    name: passport.isBare && names.length > 0 ? `AuthGuard(${names.join(', ')})` : step.name,
    clones: [...step.clones, ...validators.map(({ clone }) => clone), ...passport.verdict],
  };
}

/** `AuthGuard('jwt')`, or an instance of it. */
function passportGuard(flow: FlowReader, value: Value): LibraryCall | undefined {
  const made = value.kind === 'library' && value.path.kind === 'result' ? value.path.call : undefined;
  return madeBy(flow, made?.construct ? flow.callees(made)[0] : value, 'AuthGuard');
}

function strategyOf(flow: FlowReader, owner: ClassValue): { names: string[]; packages: string[] } {
  const [call] = flow.libraryBases(owner).flatMap((base) => madeBy(flow, base, 'PassportStrategy') ?? []);
  const [strategies, names] = call?.args.cells ?? [];
  const packages = flow.values(strategies).flatMap((value) => (value.kind === 'library' ? value.package : []));
  const usual = packages.map((name) => STRATEGY_NAMES[name] ?? name.replace(/^.*passport-/, ''));
  return { names: names ? flow.texts(names) : usual, packages };
}
