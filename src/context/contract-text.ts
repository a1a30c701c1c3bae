import { toCodeSymbol } from '../graph/answers.ts';
import type { ChainCall, ChainNode } from '../model/chains.ts';
import type { ContextFunction } from '../model/context.ts';
import type { Contract, Parameter, SymbolId } from '../model/symbols.ts';
import { listSome, oneLine } from './text.ts';

const LONGEST_IN = 110;
const LONGEST_TYPE = 70;
const LONGEST_BRIEF = 36;
const LONGEST_DO = 140;
const BUILT_IN_ERROR = /^(Type|Range)?Error$/;

/** A function's row: IN, DO, OUT, and its calls among `selected`. */
export function toContextFunction(node: ChainNode, selected: ReadonlySet<SymbolId>, isBrief: boolean): ContextFunction {
  const { contract, reason } = node;
  const calls = node.calls.filter((call) => selected.has(call.to));
  const uncertain = uncertainCalls(calls);
  return {
    ...toCodeSymbol(node),
    in: describeInput(contract, isBrief),
    do: doOf(node),
    doSource: sourceOfAnnotation(node),
    out: describeOutput(node, isBrief),
    ...(node.effects.length > 0 && { effects: node.effects }),
    reason,
    ...(isBrief && { isBrief }),
    calls: [...new Set(calls.map((call) => call.to))],
    ...(uncertain.length > 0 && { uncertainCalls: Object.fromEntries(uncertain) }),
  };
}

export function hasCode({ source, excerpt }: ContextFunction): boolean {
  return (source ?? excerpt) !== undefined;
}

export function signatureOf({ name, contract }: ChainNode): string {
  const returns = contract.returnType === undefined ? '' : `: ${contract.returnType}`;
  return oneLine(`${name}(${contract.parameters.map(describeParameter).join(', ')})${returns}`);
}

/** Where the types make the list too long, the names say more than the first type would. */
function describeInput({ parameters }: Contract, isBrief: boolean): string {
  const whole = oneLine(parameters.map(describeParameter).join(', '));
  const names = parameters.map(({ name, rest, optional }) => describeParameter({ name, rest, optional })).join(', ');
  if (isBrief) return `(${oneLine(names, LONGEST_BRIEF)})`;
  return `(${whole.length <= LONGEST_IN ? whole : oneLine(names, LONGEST_IN)})`;
}

function describeParameter({ name, type, optional, rest, default: value }: Parameter): string {
  const mark = optional && !rest && value === undefined ? '?' : '';
  return `${rest ? '...' : ''}${name}${mark}${type ? `: ${type}` : ''}${value === undefined ? '' : ` = ${value}`}`;
}

function describeOutput({ kind, name, contract: { returnType, async, throws } }: ChainNode, isBrief: boolean): string {
  const implied = kind === 'constructor' ? name.split('.').at(-2) : kind === 'setter' ? 'void' : undefined;
  const type = oneLine(
    implied ?? returnType ?? (async ? 'Promise' : isBrief ? '' : 'unknown'),
    isBrief ? LONGEST_BRIEF : LONGEST_TYPE,
  );
  if (isBrief) return type;
  // Nearly anything can throw a built-in error, so the project's own come first.
  const errors = throws.toSorted((a, b) => Number(BUILT_IN_ERROR.test(a)) - Number(BUILT_IN_ERROR.test(b)));
  return errors.length > 0 ? `${type}, throws ${listSome(errors, 3)}` : type;
}

/** A doc comment may not say what the function does to the world. Any other annotation was made knowing it. */
function doOf(node: ChainNode): string {
  const action = oneLine(node.annotation?.action ?? '', LONGEST_DO);
  if (node.effects.length === 0 || sourceOfAnnotation(node) !== 'doc') return action;
  return `${action} Effects: ${oneLine(node.effects.join(', '), LONGEST_DO)}`;
}

function sourceOfAnnotation({ annotation, doc }: ChainNode): string {
  if (!annotation) return 'none';
  return annotation.provider === 'static' && doc?.trim() ? 'doc' : annotation.provider;
}

type Doubt = NonNullable<ContextFunction['uncertainCalls']>[SymbolId];

/** One certain call to a function outweighs any number of doubtful ones. */
function uncertainCalls(calls: ChainCall[]): [SymbolId, Doubt][] {
  const certain = new Set(calls.filter((call) => !doubtOf(call)).map((call) => call.to));
  return calls.flatMap((call): [SymbolId, Doubt][] => {
    const doubt = doubtOf(call);
    return doubt && !certain.has(call.to) ? [[call.to, doubt]] : [];
  });
}

function doubtOf({ kind, via, saturated }: ChainCall): Doubt | undefined {
  if (via === 'guess') return 'guess';
  if (kind === 'wide') return 'wide';
  return saturated ? 'saturated' : undefined;
}
