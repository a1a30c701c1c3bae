// Writes a call's arguments: in the place of their parameters, or as variables before the body.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { isAssigned } from '../scope/variables.ts';
import { type Code, operandOf } from '../scope/parentheses.ts';
import type { Callee } from './callee.ts';
import type { Namer } from './names.ts';
import { isLate, isPattern, type Slot } from './slots.ts';
import { Copier, styleIn, word } from './text.ts';
import { cast, keepsTypes } from './types.ts';
import { TYPING, type Use } from './use.ts';

/** An argument that takes its type from where it stands. */
const TAKES_CONTEXT = /^(?:[[{]|null$|undefined$|(?:async\s*)?(?:function\b|(?:\([^)]*\)|\w+)\s*=>))/;

export function asStatement({ text }: Code, semicolon: string): string {
  return (/^(?:\{|(?:async\s+)?function\b|class\b)/.test(text) ? `(${text})` : text) + semicolon;
}

/** Fills the copier's swaps, and returns the statements that have to come first. */
export function bindArguments(callee: Callee, use: Use, slots: Slot[], copier: Copier, namer: Namer): string[] {
  const { semicolon } = styleIn(use.file);
  const caller = new Copier(use.file, use.file);
  const [early, late]: [string[], string[]] = [[], []];
  for (const [at, slot] of slots.entries()) {
    const { declaration, given, places, fallback } = slot;
    const list = given.map((it) => operandOf('=', caller.code(it))).join(', ');
    const value = slot.isRest ? word(`[${list}]`) : given[0] ? caller.code(given[0]) : word('undefined');
    const type = (): string | undefined => declaredType(use, slot, copier);
    const withDefault = (code: Code): Code =>
      fallback ? orDefault(given.length > 0 ? code : undefined, copier.code(fallback)) : code;
    const declare = (keyword: string, name: string, code: Code, suffix = ''): string => {
      const isNeeded = use.typing >= TYPING.arguments || keyword === 'let' || TAKES_CONTEXT.test(code.text);
      const written = isNeeded ? type() : undefined;
      return `${keyword} ${name}${written ? `: ${written}${suffix}` : ''} = ${operandOf('=', code)}${semicolon}`;
    };
    if (!slot.isHoisted) {
      if (places.length === 0) continue;
      const code =
        use.typing >= TYPING.arguments && differs(use, slot) ? cast(withDefault(value), type()) : withDefault(value);
      for (const place of places) {
        const isSpread = slot.isRest && given.length > 0 && place.parent.kind === SyntaxKind.SpreadElement;
        copier.swaps.set(isSpread ? place.parent : place, isSpread ? word(list) : code);
      }
    } else if (declaration?.name && isPattern(slot)) {
      const waits =
        given.length > 0 &&
        (fallback !== undefined || late.length > 0 || slots.slice(at + 1).some((it) => it.weight !== 'constant'));
      const isKept = waits && !(slot.weight === 'constant' && given[0]?.kind === SyntaxKind.Identifier && !slot.isRest);
      const source = isKept ? word(namer.declare('given', false)) : value;
      if (isKept) early.push(`const ${source.text} = ${operandOf('=', value)}${semicolon}`);
      const isWritten = callee.references.some(
        (it) =>
          it.writes &&
          it.binding?.declarations.some(({ pos, end }) => pos >= declaration.pos && end <= declaration.end),
      );
      late.push(declare(isWritten ? 'let' : 'const', copier.code(declaration.name).text, withDefault(source)));
    } else if (places.length === 0 && !fallback) {
      early.push(asStatement(value, semicolon));
    } else {
      const name = namer.declare(declaration?.name?.getText() ?? 'self', declaration !== undefined);
      for (const place of places) copier.swaps.set(place, word(name));
      const keyword = places.some(isAssigned) ? 'let' : 'const';
      if (!fallback || !isLate(callee, use, slot)) early.push(declare(keyword, name, withDefault(value)));
      else if (given.length === 0) late.push(declare(keyword, name, withDefault(value)));
      else {
        early.push(declare('let', name, value, ' | undefined'));
        late.push(`if (${name} === undefined) ${name} = ${operandOf('=', copier.code(fallback))}${semicolon}`);
      }
    }
  }
  return [...early, ...late];
}

function orDefault(value: Code | undefined, fallback: Code): Code {
  return value
    ? { text: `${value.text} === undefined ? ${operandOf('=', fallback)} : ${value.text}`, operator: '?' }
    : fallback;
}

function declaredType(use: Use, { declaration }: Slot, copier: Copier): string | undefined {
  if (!keepsTypes(use) || declaration?.kind !== SyntaxKind.Parameter || !declaration.type) return undefined;
  const { text } = copier.code(declaration.type);
  if (!declaration.questionToken) return text;
  return `${text.includes('=>') ? `(${text})` : text} | undefined`;
}

function differs({ home, file }: Use, { declaration, given: [value], isRest }: Slot): boolean {
  if (!declaration || !value || isRest || TAKES_CONTEXT.test(value.getText())) return true;
  const textOf = ({ project: { checker } }: Use['file'], node: ts.Node): string =>
    checker.typeToString(checker.getTypeAtLocation(node));
  return textOf(home, declaration) !== textOf(file, value);
}
