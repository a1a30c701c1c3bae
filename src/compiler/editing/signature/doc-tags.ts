// The `@param` tags of a doc comment follow the parameters.
import { getLeadingCommentRanges, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { originalText, type Span } from '../../components/translation.ts';
import { nameText } from '../../lower/syntax.ts';
import { ancestorsOf } from '../sites.ts';
import { indentAt } from '../style.ts';
import { spanInFile, triviaStart } from '../written.ts';
import { parametersOf, type Signature, type Slot } from './order.ts';
import type { Splice } from './splices.ts';

/** With its own sub-tags, such as `@param options.size`. */
interface Tag extends Span {
  name: string;
}

const TYPE = String.raw`\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
/** A tag runs up to the next one, or to the end of the comment. */
const TAG = new RegExp(
  String.raw`@(?:param|arg|argument)\s+(?:${TYPE}[\s*]*)?\[?(?:\.\.\.)?([\p{ID_Continue}$]+)[^]*?(?=[\s*]*\*\/$|\s*\n[\s*]*@|[ \t]+@(?:param|returns?)\b)`,
  'gu',
);
const OPTIONAL = new RegExp(String.raw`^(@\w+\s+)(?:\{([^]*?)=?\}(\s*))?(?:\[([\w$]+)(?:\s*=.*?)?\](?=\s|$)|([\w$]+))`);

/** `required` are the positions that stop being optional. */
export function retagged(signature: Signature, slots: Slot[], required: Set<number>): Splice[] {
  const text = originalText(signature.getSourceFile());
  const comment = commentOf(signature, text);
  const tags = comment ? tagsIn(text, comment) : [];
  const [first] = tags;
  if (!comment || !first) return [];
  const parameters = parametersOf(signature);
  const names = parameters.map(({ name }) => nameText(name));
  const own = names.map((name, index) =>
    name === undefined
      ? tags.filter((it) => !names.includes(it.name))[names.slice(0, index).filter((it) => it === undefined).length]
      : tags.find((it) => it.name === name),
  );
  const known = tags.filter((it) => own.includes(it));
  const isTyped = /^@\w+\s+\{/.test(text.slice(first.start, first.end));
  const written = slots.flatMap((slot) => {
    if (typeof slot !== 'number' && tags.some((it) => it.name === slot.name && !known.includes(it))) return [];
    if (typeof slot !== 'number') return `@param ${isTyped ? `{${slot.type ?? '*'}} ` : ''}${slot.name}`;
    const tag = own[slot];
    if (!tag) return [];
    const old = text.slice(tag.start, tag.end);
    return required.has(slot) ? asRequired(old, parameters[slot]?.initializer ? '' : ' | undefined') : old;
  });
  if (known.length === 0) return [];
  const isOneLine = !text.slice(comment.start, first.start).includes('\n');
  const joint = isOneLine ? ' ' : text.slice(text.lastIndexOf('\n', first.start), first.start);
  const splices = known.map((tag, index): Splice => {
    const here = index < known.length - 1 ? written.slice(index, index + 1) : written.slice(index);
    if (here.length > 0) return { ...tag, parts: [here.join(joint)] };
    const gap = /[\s*]*$/.exec(text.slice(comment.start + 3, tag.start))?.[0] ?? '';
    return { start: tag.start - gap.length, end: tag.end, parts: [] };
  });
  const left = text.slice(comment.start + 3, known[0]?.start) + text.slice(known.at(-1)?.end, comment.end - 2);
  if (written.length > 0 || /[^\s*]/.test(left)) return splices;
  const space = /^\s*/.exec(text.slice(comment.end, comment.end + indentAt(text, comment.start).length + 2))?.[0] ?? '';
  return [{ start: comment.start, end: comment.end + space.length, parts: [] }];
}

function asRequired(tag: string, widening: string): string {
  return tag.replace(OPTIONAL, (_, lead: string, type?: string, gap = '', bracketed?: string, name?: string) => {
    return `${lead}${type === undefined ? '' : `{${type}${widening}}`}${gap}${bracketed ?? name}`;
  });
}

function tagsIn(text: string, comment: Span): Tag[] {
  const tags: Tag[] = [];
  for (const { 0: whole, 1: name = '', index } of text.slice(comment.start, comment.end).matchAll(TAG)) {
    const [start, last] = [comment.start + index, tags.at(-1)];
    if (last?.name === name) last.end = start + whole.length;
    else tags.push({ name, start, end: start + whole.length });
  }
  return tags;
}

const HOSTS = new Set([
  SyntaxKind.VariableDeclaration,
  SyntaxKind.VariableDeclarationList,
  SyntaxKind.VariableStatement,
  SyntaxKind.PropertyDeclaration,
  SyntaxKind.PropertySignature,
  SyntaxKind.PropertyAssignment,
  SyntaxKind.BinaryExpression,
  SyntaxKind.ExpressionStatement,
  SyntaxKind.ExportAssignment,
  SyntaxKind.CallExpression,
]);

/** Of the function, or of the declaration that it is the value or the type of. */
function commentOf(signature: ts.Node, text: string): Span | undefined {
  const around = ancestorsOf(signature);
  const hosts = [
    signature,
    ...around.slice(
      0,
      around.findIndex(({ kind }) => !HOSTS.has(kind)),
    ),
  ];
  const comments = hosts.flatMap((host) =>
    (getLeadingCommentRanges(text, triviaStart(host)) ?? [])
      .filter(({ pos, end }) => text.startsWith('/**', pos) && end <= spanInFile(host).start)
      .slice(-1),
  );
  const found = comments.find(({ pos, end }) => !/@(?:callback|typedef)\b/.test(text.slice(pos, end)));
  return found && { start: found.pos, end: found.end };
}
