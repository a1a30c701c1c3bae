// The head of the new function, and the call that fits it.
import { SyntaxKind } from 'typescript/ast';
import { escapeRegExp } from '../../../model/plain-text.ts';
import type { ProjectState } from '../state.ts';
import type { Style } from '../style.ts';
import { prototypeOf } from './methods.ts';
import type { Declared } from './outputs.ts';
import { isStatic, type Place } from './places.ts';
import type { Region } from './region.ts';
import type { TypeWriter } from './types.ts';

export interface Job {
  state: ProjectState;
  region: Region;
  declared: Declared[];
  name: string;
  style: Style;
  /** JavaScript that is checked has its types in comments. */
  typing: 'annotations' | 'comments' | 'none';
}

interface Signature {
  comment: string[];
  /** From the type parameters to the return type. */
  text: string;
  typeArguments: string;
}

const WIDTH = 100;

export function signatureOf(
  { typing, name, style, region }: Job,
  place: Place,
  types: TypeWriter,
  { returnType, isExact, indent }: { returnType: string | undefined; isExact: boolean; indent: string },
): Signature {
  const passed = place.inputs.filter((it) => it.isPassed);
  const plain = `(${passed.map((it) => it.name).join(', ')})`;
  if (typing === 'none') return { comment: [], text: plain, typeArguments: '' };
  const typed = passed.map((it) => ({ name: it.name, type: types.ofInput(it, isExact) }));
  const generics = types.typeParameterList();
  if (typing === 'comments') {
    const tags = [
      ...generics.map((it) => `@template ${it.text.replace(/^(\S+) extends (.*)/s, '{$2} $1')}`),
      ...typed.map((it) => `@param {${it.type}} ${it.name}`),
      ...(returnType ? [`@returns {${returnType}}`] : []),
    ];
    const comment = tags.length > 0 ? ['/**', ...tags.map((it) => ` * ${it.replaceAll('*/', '*\\/')}`), ' */'] : [];
    return { comment, text: plain, typeArguments: '' };
  }
  const isInferred = (generic: string): boolean =>
    typed.some(({ type }) =>
      new RegExp(String.raw`(?<![\w$]|keyof )${escapeRegExp(generic)}(?![\w$]|\[[^\]])`).test(type),
    );
  const angled = (items: string[]): string => (items.length > 0 ? `<${items.join(', ')}>` : '');
  const isTagLike = place.kind === 'nested' && !region.isGenerator && generics.length === 1;
  const before = angled(generics.map((it) => (isTagLike ? `${it.text},` : it.text)));
  const after = returnType ? `: ${returnType}` : '';
  const parameters = typed.map((it) => `${it.name}: ${it.type}`);
  const line = `${before}(${parameters.join(', ')})${after}`;
  const fits = parameters.length === 0 || `${indent}function ${name}${line} {`.length <= WIDTH;
  return {
    comment: [],
    text: fits
      ? line
      : `${before}(${parameters.map((it) => `\n${indent}${style.indent}${it},`).join('')}\n${indent})${after}`,
    typeArguments: generics.every((it) => isInferred(it.name)) ? '' : angled(generics.map((it) => it.name)),
  };
}

/** What comes before the body's lines, and after them. */
export function frameOf(
  { region, name, style, typing }: Job,
  { kind, anchor }: Place,
  signature: string,
): [string, string] {
  const [async, star] = [region.isAsync ? 'async ' : '', region.isGenerator ? '*' : ''];
  if (kind === 'function') return [`${async}function${star} ${name}${signature} {`, '}'];
  if (kind === 'nested') {
    const head = region.isGenerator ? `function* ${signature}` : `${signature} =>`;
    return [`const ${name} = ${async}${head} {`, `}${style.semicolon}`];
  }
  const prototype = prototypeOf(anchor);
  if (prototype) return [`${prototype}.${name} = ${async}function${star} ${signature} {`, `}${style.semicolon}`];
  if (anchor.kind === SyntaxKind.PropertyAssignment) return [`${name}: ${async}function${star} ${signature} {`, '}'];
  // The type of a class without a name is written out in declaration files, where it may have no private member.
  const isPrivate =
    typing === 'annotations' && !name.startsWith('#') && anchor.parent.kind === SyntaxKind.ClassDeclaration;
  return [
    `${isPrivate ? 'private ' : ''}${isStatic(anchor) ? 'static ' : ''}${async}${star}${name}${signature} {`,
    '}',
  ];
}

export function callOf({ region, name }: Job, { kind, inputs }: Place, typeArguments: string): string {
  const names = inputs.filter((it) => it.isPassed).map((it) => it.name);
  if (kind === 'nested' && region.isGenerator && region.usesThis)
    return `${name}.call(${['this', ...names].join(', ')})`;
  return `${kind === 'method' ? 'this.' : ''}${name}${typeArguments}(${names.join(', ')})`;
}
