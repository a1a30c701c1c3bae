// Calling what is not known to be a function of the project: a library's, or a method of some data.
import type { Closure, LibraryCall, LibraryValue, Site, Value } from '../../../flow/api.ts';
import { makerOf, memberName } from '../../engine/calls.ts';
import { altered } from './altered.ts';
import { callGlobal } from './built-ins.ts';
import { NEVER } from './conditions.ts';
import { isAboutSigningIn, isHarmless, mayBeCheck } from './harmless.ts';
import { forMissing, forwardsCredentials } from './lookups.ts';
import type { Invocation, Machine } from './machine.ts';
import { isMemo } from './memos.ts';
import { expose, namesSettings } from './members.ts';
import { awaited, promising } from './promises.ts';
import { applyRows, perform, PASSES } from './rows.ts';
import {
  bearsCredentials,
  computed,
  data,
  holds,
  isAbsent,
  isCallable,
  NOTHING,
  plain,
  SECRET,
  singles,
  textOf,
  unknown,
} from './values.ts';
import type { Single, Unknown, Val } from './values.ts';

const LISTENS =
  /^(?:on|once|addListener|addEventListener|setTimeout|setInterval|setImmediate|nextTick|after|waitUntil)$/;

/** A hook keeps its callbacks for the browser, or keeps their errors to itself. */
const HOOK = /^use(?!Memo$)[A-Z]/;

export function callOutside(callee: Unknown | undefined, call: Invocation): Val {
  const { m, site } = call;
  const own = callee?.libraries ?? [];
  const global = own[0] && callGlobal(own[0], call);
  if (global) return global;
  const atSite = m.world.calleesAt(site);
  const libraries = own.length > 0 ? [...new Set([...own, ...(site?.fact.name === undefined ? [] : atSite)])] : atSite;
  const rows = m.world.callRows(libraries);
  const made = site && m.flow.libraryCall(site);
  if (made) m.statics.given.set(made, call.args);
  if (m.quiet) return resultOf(call, made, 'setting');
  const targets = own.length > 0 || rows.length > 0 ? [] : targetsAt(call);
  if (targets.length > 0)
    return m.invoke(
      m.statics.valueOf(targets, call.text),
      altered(call, { site: targets.length > 4 ? undefined : site }),
    );
  const usual = (): Val => (call.isStep ? PASSES : resultOf(call, made, 'data'));
  return applyRows(
    rows,
    call,
    (row, at) => (row.middleware && isCalled(m, site) ? usual() : perform(row, at, usual)),
    () => callMade(libraries, call, () => callUnknown(callee, libraries, made, call)),
  );
}

/** The project's functions that the solver found for a method of some data. */
function targetsAt({ m, site }: Invocation): Closure[] {
  const targets = site ? m.flow.targets(site) : [];
  return [
    ...new Set(
      targets.flatMap(
        ({ kind, via, frame }) => ((kind === 'call' || kind === 'wide') && via !== 'guess' && frame.closure) || [],
      ),
    ),
  ];
}

/** Whether what the call gives is called in turn, so that it only makes a function. */
function isCalled({ flow }: Machine, site: Site | undefined): boolean {
  return (
    site !== undefined &&
    site.fact.result >= 0 &&
    flow.sites(site.frame).some(({ fact }) => fact.callee === site.fact.result)
  );
}

function resultOf(
  { m, text, construct, args, receiver }: Invocation,
  made: LibraryCall | undefined,
  origin: 'data' | 'setting' | 'unseen',
): Val {
  const isSetting =
    origin === 'data' &&
    (namesSettings(text) || (!made && computed([receiver ?? NOTHING, ...args]).origin === 'setting'));
  const isUnseen = origin === 'data' && receiver?.kind === 'unknown' && receiver.origin === 'unseen';
  const libraries = made?.result && [made.result];
  return m.see(
    unknown(isUnseen ? 'unseen' : isSetting ? 'setting' : origin, `${text}()`, { libraries, isTruthy: construct }),
  );
}

/** Calls what a library's factory made, by the factory's rows. */
function callMade(libraries: readonly LibraryValue[], call: Invocation, otherwise: () => Val): Val {
  const { m } = call;
  const maker = libraries.map(makerOf).find(Boolean);
  const makers = maker ? m.flow.callees(maker) : [];
  const rows = m.world.callRows(makers);
  if (!maker || rows.length === 0) return otherwise();
  const of = makers.flatMap(({ path }) => (path.kind === 'member' ? path.of : []));
  const making = altered(call, {
    args: m.statics.givenTo(maker),
    step: call.args,
    receiver: m.statics.valueOf(of),
    text: maker.site.fact.text,
  });
  return applyRows(
    rows,
    making,
    (row, at) => {
      if (!row.middleware) return wrappedBy(m, maker).length > 0 ? otherwise() : goOn(call);
      let done = NEVER;
      const result = perform(
        row.middleware,
        altered(at, { refused: (paths) => (done = m.sets.or(done, paths)) }),
        () => NOTHING,
      );
      const isWhole = (row.middleware.runs ?? row.middleware.sends) !== undefined;
      if (isWhole) return result;
      // What it `gives` is its result, unless that is nothing.
      return m.branch(
        { yes: done },
        () => NOTHING,
        () => m.each(result, (it) => (it.kind === 'plain' && it.value === undefined ? goOn(call) : it)),
      );
    },
    otherwise,
  );
}

/** Middleware that has nothing against the request passes it on. */
function goOn({ m, args, isStep, site }: Invocation): Val {
  const next = args.findLast((it) => isCallable(it));
  if (isStep || !next) return PASSES;
  return m.call(next, [], site);
}

/** The functions, and the libraries' checks, that a call was given and that its result may run. */
function wrappedBy(m: Machine, maker: LibraryCall | undefined): Val[] {
  const { flow, world, statics } = m;
  const isCheck = (call: LibraryCall | undefined): boolean =>
    call !== undefined && flow.callees(call).some((it) => world.rowsAt(it).some(({ row }) => row.middleware));
  const isRun = (value: Value): boolean => flow.closures(value).length > 0 || isCheck(makerOf(value));
  const wrapped = flow.values(maker?.result && flow.wrapped(maker.result)).filter(isRun);
  if (!maker || wrapped.length === 0) return [];
  const isWrapped = (it: Single): boolean =>
    isCallable(it) || (it.kind === 'unknown' && (it.libraries ?? []).some((own) => own !== maker.result && isRun(own)));
  const given = statics.givenTo(maker).filter((it) => singles(it).some(isWrapped));
  return given.length > 0 ? given : [statics.valueOf(wrapped)];
}

function callUnknown(
  callee: Unknown | undefined,
  libraries: readonly LibraryValue[],
  made: LibraryCall | undefined,
  call: Invocation,
): Val {
  const { m, args, text, site } = call;
  const name = site?.fact.name ?? (libraries[0] && memberName(libraries[0])) ?? text;
  if (isMemo(call)) return NOTHING;
  const isUnseen = mayRefuse(callee, libraries, call);
  if (isUnseen)
    m.endings.mayRefuse(
      `${text || 'a step'} ${libraries[0] ? `is from ${libraries[0].package}, which has no rule for it` : 'could not be followed'}`,
    );
  m.mayFail();
  const wrapped = wrappedBy(m, libraries.map(makerOf).find(Boolean));
  if (wrapped.length > 0) return runWrapped(wrapped, call);
  if (call.isStep) return PASSES;
  args.forEach(expose);
  const missing = isUnseen ? undefined : forMissing(name, libraries[0]?.package ?? '', call);
  const given = isCalled(m, site) ? undefined : runCallbacks(name, missing, call);
  // The route decides what a package makes of its path, and so no client does.
  const readsPath = libraries[0]?.source === 'package' && args.some(isPath);
  return (
    given ?? missing ?? resultOf(call, made, isUnseen || readsPath || forwardsCredentials(args) ? 'unseen' : 'data')
  );
}

function isPath(value: Val): boolean {
  return value.kind === 'plain' && value.isRoute === true && !String(value.value).includes('://');
}

function mayRefuse(
  callee: Unknown | undefined,
  libraries: readonly LibraryValue[],
  { m, args, receiver, isStep, text, site }: Invocation,
): boolean {
  if (libraries.length > 0 && libraries.every(isHarmless)) return false;
  if (libraries.some(isAboutSigningIn)) return true;
  const isGiven =
    isStep === true || args.some((it) => isAbsent(it) || lacksSecret(it) || holds(it, bearsCredentials, 1));
  const name = site?.fact.name ?? text;
  if (receiver?.kind === 'object' && receiver.isRequest) return mayBeCheck(name);
  if (!isGiven) return false;
  // The methods of strings and rows have no library either.
  if (libraries.length === 0)
    return callee?.origin !== 'blank' && (isStep === true || args.some((it) => holds(it, bearsCredentials, 0)));
  const { modelledPackages } = m.world.found.project;
  return libraries.some((it) => !modelledPackages.has(it.package) || mayBeCheck(`${it.specifier} ${ownName(m, it)}`));
}

/** Options such as `{ apiSecret }`, where that is missing. */
function lacksSecret(options: Val): boolean {
  if (options.kind !== 'object' || options.isRequest) return false;
  return [...options.fields].some(([name, it]) => SECRET.test(name) && typeof it === 'object' && isAbsent(it));
}

/** The library's name for it, or for what made it. What the project calls it says nothing of the library. */
function ownName({ flow }: Machine, value: LibraryValue): string {
  const maker = makerOf(value);
  return maker ? flow.callees(maker).map(memberName).join(' ') : memberName(value);
}

/** A function that neither answers nor passes on was an option of the middleware, such as a logger's format. */
function runWrapped(wrapped: Val[], call: Invocation): Val {
  const { m } = call;
  const { endings, paths } = m;
  const before = [endings.sent, endings.passed];
  if (wrapped.length > 1 && call.args.some((it) => holds(it, bearsCredentials, 1)))
    endings.mayRefuse(`${call.text} runs several functions in an order that is not known`);
  const result = m.invoke(wrapped.at(-1) ?? NOTHING, altered(call, { receiver: undefined }));
  if (!call.isStep || endings.isInHandler || !call.args.some((it) => it.kind === 'object' && it.run)) return result;
  const value = awaited(m, result);
  const isIdle =
    m.paths === paths &&
    before[0] === endings.sent &&
    before[1] === endings.passed &&
    !holds(value, (it) => it.cause !== undefined || (it.kind === 'object' && !!it.answer), 0);
  return isIdle ? PASSES : value;
}

/** A library is taken to call back once. It gives what the callback does, if that is a promise or an answer. */
function runCallbacks(name: string, missing: Val | undefined, { m, args, site }: Invocation): Val | undefined {
  // What an element or a component's script hands over waits for an event.
  const isInScript = m.stack[0] !== undefined && !m.stack[0].parent;
  if (site?.fact.kind === 'render' || HOOK.test(name) || isInScript) return undefined;
  let result: Val | undefined;
  // One among the options may be what passes the request on.
  const options = args.flatMap((it) =>
    it.kind === 'object' && !it.isRequest && !it.solved ? [...it.fields.values()] : [],
  );
  for (const option of options)
    if (typeof option === 'object' && isCallable(option))
      promising(m, () => m.perhaps(() => m.call(option, [data(), data()], site)));
  for (const callback of args.filter(isCallable)) {
    const run = (): Val => m.call(callback, missing ? [plain(null), missing] : [data(), data(), data()], site);
    if (!LISTENS.test(name)) {
      const value = run();
      if (holds(value, (it) => it.kind === 'object' && (it.promise ?? it.answer) !== undefined, 0)) result = value;
    } else if (m.paths !== NEVER) {
      const isSure = /^(?:end|data)$/.test(textOf(args[0]) ?? '') || /^(?:nextTick|setImmediate)$/.test(name);
      promising(m, () => (isSure ? run() : m.perhaps(run)));
    }
  }
  return result;
}
