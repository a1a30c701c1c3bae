// One way to write the extraction, as edits.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { ImportWriter } from '../imports/writer.ts';
import { isWithin, useOf } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf } from '../sites.ts';
import type { TextEdit } from '../state.ts';
import { indentAt } from '../style.ts';
import { triviaStart } from '../written.ts';
import { bodyOf, typeCommentOf, type Writing } from './body.ts';
import { callExpression, callStatements } from './call.ts';
import type { Variable } from './inputs.ts';
import { assertionOf, growthMarks, narrowingMarks } from './narrowing.ts';
import { liftedFrom } from './outputs.ts';
import { directivesOf, type Place } from './places.ts';
import { codeSpan, siblingsOf } from './range.ts';
import { isEsModule } from './region.ts';
import { resultOf } from './result.ts';
import { returnTypeOf } from './return-type.ts';
import { callOf, frameOf, type Job, signatureOf } from './signature.ts';
import { isGrowing, TypeWriter } from './types.ts';

const TRIVIA = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;

/** How much is spelled out for the checker. */
export interface Detail {
  hasReturnType: boolean;
  hasMarks: boolean;
}

export interface Version {
  place: Place;
  edits: TextEdit[];
  isClumsy: boolean;
  isMarked: boolean;
}

/** None, if a type that it needs cannot be named there. */
export function versionOf(job: Job, place: Place, detail: Detail): Version | undefined {
  const { state, region, style, typing } = job;
  const { text, file } = region;
  const types = new TypeWriter(region, place, style, typing === 'annotations');
  const lifted = liftedFrom(region, job.declared);
  const outputs = job.declared.filter((it) => it.isUsedOutside && !lifted.names.includes(it));
  const result = resultOf(
    region,
    place.inputs.filter((it) => it.isReturned),
    outputs,
  );
  const writing: Writing = { region, result, style, asConst: '' };
  const returnType = typing === 'none' ? undefined : returnTypeFor(writing, place, types, detail);
  if (typing === 'annotations' && !returnType) writing.asConst = ' as const';
  const marks = detail.hasMarks && typing === 'annotations' ? narrowingMarks(region, place, types) : [];
  const grown = detail.hasMarks && typing === 'annotations' ? growthMarks(region, place, outputs, types) : [];
  const inside = grown.filter((it) => region.span.start <= it.start && it.start <= region.span.end);
  const declare = (keyword: string, it: Variable, isSetElsewhere: boolean): string => {
    const isTyped = typing === 'annotations' && (isSetElsewhere || !isGrowing(it.declaration));
    return `${keyword} ${it.name}${isTyped ? `${isSetElsewhere ? '!' : ''}: ${types.ofVariable(it)}` : ''}${style.semicolon}`;
  };
  const locals = place.inputs.filter((it) => !it.isPassed).map((it) => declare('let', it, false));
  const staying = lifted.names
    .filter(({ binding }) => binding.declarations.every((it) => isWithin(it, region.nodes)))
    .map((it) => {
      const comment =
        it.declaration.kind === SyntaxKind.VariableDeclaration && typeCommentOf(region, it.declaration.parent);
      return (
        (comment ? text.slice(comment.start, comment.end) : '') +
        declare(it.keyword === 'var' ? 'var' : 'let', it, !it.isIdle)
      );
    });
  const outer = indentAt(text, codeSpan(place.anchor).start);
  const inner = outer + style.indent;
  const signature = signatureOf(job, place, types, { returnType, isExact: detail.hasReturnType, indent: outer });
  if (types.isUnwritable || (region.isAsync && result.shape !== 'one' && outputs.some((it) => it.name === 'then')))
    return undefined;
  const strict = losesStrictness(job, place) ? [`${style.quote}use strict${style.quote}${style.semicolon}`] : [];
  const body = [...strict, ...locals, bodyOf(writing, lifted.lists, [...marks, ...inside], inner)].map(
    (it, index) => `\n${inner}${index === 0 ? it.replace(/^;/, '') : it}`,
  );
  const [open, close] = frameOf(job, place, signature.text);
  const declaration = [...signature.comment, `${open}${body.join('')}\n${outer}${close}`].join(`\n${outer}`);
  const imports = new ImportWriter(state, file);
  for (const [local, specifier] of types.imports) imports.add({ specifier, exported: local, local, isType: true });
  const call = callOf(job, place, signature.typeArguments);
  const edits = [
    ...grown.filter((it) => !inside.includes(it)),
    ...placed(job, place, writing, { staying, declaration, call }),
  ];
  const all = [...(types.imports.size > 0 ? imports.edits() : []), ...edits.map((it) => ({ ...it, file: file.path }))];
  return { place, edits: all, isClumsy: types.isClumsy, isMarked: marks.length > 0 };
}

function returnTypeFor(writing: Writing, place: Place, types: TypeWriter, detail: Detail): string | undefined {
  const { region, result } = writing;
  const onlyThrows = !region.completes && region.jumps.length === 0;
  const mayAssert = detail.hasMarks && result.shape === 'nothing' && place.kind !== 'nested';
  const assertion = mayAssert ? assertionOf(region, place, types) : undefined;
  return assertion ?? (detail.hasReturnType || onlyThrows ? returnTypeOf(writing, types) : undefined);
}

/** Outside strict mode a failed assignment is silent, and a plain call has a `this`. */
function losesStrictness({ region, typing }: Job, { kind, anchor }: Place): boolean {
  const { source } = region.file;
  if (kind === 'nested' || typing === 'annotations' || isEsModule(source)) return false;
  const isStrict = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.ClassDeclaration ||
    it.kind === SyntaxKind.ClassExpression ||
    directivesOf(it).includes('use strict');
  const cares = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.DeleteExpression ||
    it.kind === SyntaxKind.ThisKeyword ||
    ((it.kind === SyntaxKind.PropertyAccessExpression || it.kind === SyntaxKind.ElementAccessExpression) &&
      useOf(it) !== 'read');
  return (
    ![source, ...ancestorsOf(anchor)].some(isStrict) &&
    ancestorsOf(region.first).some(isStrict) &&
    (region.free.some((it) => it.isWritten && !it.binding) || region.nodes.some((it) => descendantsOf(it).some(cares)))
  );
}

function placed(
  job: Job,
  { kind, anchor }: Place,
  writing: Writing,
  { staying, declaration, call }: { staying: string[]; declaration: string; call: string },
): Omit<TextEdit, 'file'>[] {
  const { region, style, name } = job;
  const { text, span, first, isExpression } = region;
  const [indent, outer] = [indentAt(text, span.start), indentAt(text, codeSpan(anchor).start)];
  const statements = isExpression ? [] : callStatements(writing, call, name).map((it) => it + style.semicolon);
  if (anchor === first) statements.unshift(kind === 'function' ? `${declaration}\n` : declaration);
  statements.unshift(...staying);
  const joined = statements.join(`\n${indent}`);
  // A lone `if` would take an `else` that follows, and a bracket on the next line would continue the call.
  const needsBraces = !siblingsOf(first) && (statements.length > 1 || joined.startsWith('if ('));
  const isContinued = style.semicolon === '' && /^[[(`]/.test(text.slice(span.end).replace(TRIVIA, ''));
  const code = isExpression
    ? callExpression(writing, call)
    : needsBraces
      ? `{\n${indent}${joined}\n${indent}}`
      : joined + (isContinued ? ';' : '');
  const replacement = { ...span, text: code };
  if (anchor === first) return [replacement];
  if (kind === 'nested') {
    // Above the statement's comments, but not on the line of the statement before.
    const [trivia, { start }] = [triviaStart(anchor), codeSpan(anchor)];
    const gap = /\n\s*/.exec(text.slice(trivia, start));
    const at = gap ? trivia + gap.index + gap[0].length : start;
    return [{ start: at, end: at, text: `${declaration}\n${outer}` }, replacement];
  }
  return [replacement, ...following(job, anchor, `\n\n${outer}`, declaration)];
}

/** Puts the declaration after the anchor, its comma and the comment on its line. */
function following({ region }: Job, anchor: ts.Node, gap: string, declaration: string): Omit<TextEdit, 'file'>[] {
  const { text } = region;
  const { end } = codeSpan(anchor);
  const isListed = anchor.parent.kind === SyntaxKind.ObjectLiteralExpression;
  const { properties } = anchor.parent as ts.ObjectLiteralExpression;
  const hasComma = isListed && (properties.at(-1) !== anchor || properties.hasTrailingComma);
  const comma = hasComma ? (/^(?:\s|\/\/.*|\/\*[^]*?\*\/)*,/.exec(text.slice(end))?.[0] ?? '') : '';
  const from = end + comma.length;
  const at = from + (/^[ \t]*(?:\/\/[^\r\n]*)?(?=\r?\n|$)/.exec(text.slice(from))?.[0].length ?? 0);
  const closes =
    anchor.kind === SyntaxKind.PropertyDeclaration && region.isGenerator && text[end - 1] !== ';' ? ';' : '';
  const rest = `${isListed && !comma ? ',' : ''}${text.slice(from, at)}`;
  return [{ start: from, end: at, text: `${rest}${gap}${closes}${declaration}${comma && ','}` }];
}
