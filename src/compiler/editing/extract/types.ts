// Types as text that means the same where the new function stands.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Checker, type Type, TypeFlags, TypeFormatFlags } from 'typescript/sync';
import { isFromJsDoc, memberName } from '../../symbols/syntax.ts';
import { bindingAt, freeNames, isWithin, meansTheSameAt, useOf } from '../scope/free-names.ts';
import { indentAt, reindented, type Style } from '../style.ts';
import { spanInFile } from '../written.ts';
import { type Input, isBare, type Variable } from './inputs.ts';
import { hasTypeParameter, type Place } from './places.ts';
import type { Region } from './region.ts';

/** Nobody would write a longer type in a signature. */
const LONGEST = 160;
const STRING = String.raw`"(?:\\.|[^"\\])*"`;
const IMPORTED = new RegExp(String.raw`(typeof )?import\((${STRING})(?:, \{.*?\} \})?\)(?:\.([\w$]+))?`, 'g');
/** Strings, and names that are neither keys nor members. */
const NAME = new RegExp(String.raw`${STRING}|(?<![\w$.])(typeof )?([A-Za-z_$][\w$]*)(?![\w$]|\??:|\()`, 'g');

/** Such a variable has no type but what the checker sees put in it, and it sees that within one function only. */
export function isGrowing(declaration: ts.Node): boolean {
  const { kind, type, initializer } = declaration as ts.VariableDeclaration;
  const isEmpty = (): boolean => isBare(declaration) || /^(?:null|undefined|\[\])$/.test(initializer?.getText() ?? '');
  return kind === SyntaxKind.VariableDeclaration && !type && isEmpty();
}

export function isGrowingList(declaration: ts.Node): boolean {
  return isGrowing(declaration) && (declaration as ts.VariableDeclaration).initializer?.getText() === '[]';
}

function isAddedTo({ parent }: ts.Node): boolean {
  return (
    /^(?:push|unshift|length)$/.test(memberName(parent) ?? '') ||
    (parent.kind === SyntaxKind.ElementAccessExpression && useOf(parent) === 'write')
  );
}

export class TypeWriter {
  /** By name, the specifier of each type that has to be imported. */
  readonly imports = new Map<string, string>();
  readonly typeParameters: Set<ts.Node>;
  /** A type was too long, or is not known. */
  isClumsy = false;
  isUnwritable = false;
  readonly checker: Checker;
  readonly #region: Region;
  readonly #place: Place;
  readonly #style: Style;
  readonly #mayImport: boolean;

  constructor(region: Region, place: Place, style: Style, mayImport: boolean) {
    this.checker = region.file.project.checker;
    this.typeParameters = new Set(place.typeParameters);
    this.#region = region;
    this.#place = place;
    this.#style = style;
    this.#mayImport = mayImport;
  }

  /** As it is narrowed where the code starts. Unless `isExact`, a constant's one value is widened to its kind. */
  ofInput(input: Input, isExact: boolean): string {
    const first = input.uses.find(({ node }) => isWithin(node, this.#region.nodes));
    if (input.isWritten || !first) return this.ofVariable(input);
    const [narrowed, declared] = [this.checker.getTypeAtLocation(first.node), this.#declaredType(input)];
    // The checker shows a type parameter as its constraint where a member is taken.
    const isConstraint = declared.isTypeParameter() && !narrowed.isIntersectionType();
    const isWidened =
      !isExact && narrowed.isLiteralType() && !(declared.isUnionType() && !(declared.flags & TypeFlags.Boolean));
    const isEmpty = !isExact && (narrowed.flags & (TypeFlags.Undefined | TypeFlags.Null)) !== 0;
    const type =
      isConstraint || isEmpty || isGrowingList(input.declaration)
        ? declared
        : isWidened
          ? this.checker.getBaseTypeOfLiteralType(narrowed)
          : narrowed;
    return this.#reused(input, type) ?? this.of(type);
  }

  /** What it may hold at any time. */
  ofVariable(variable: Variable): string {
    const type = this.#declaredType(variable);
    return this.#reused(variable, type) ?? this.of(type);
  }

  /** As later code sees it. */
  ofOutput(variable: Variable): string {
    const next = variable.uses.find(({ node }) => node.end > this.#region.last.end);
    if (!next || variable.uses.some((it) => it.writes)) return this.ofVariable(variable);
    const type = this.checker.getTypeAtLocation(next.node);
    return this.#reused(variable, type) ?? this.of(type);
  }

  of(type: Type): string {
    const printed =
      this.#aliased(type) ?? this.checker.typeToString(type, this.#region.first, TypeFormatFlags.NoTruncation);
    // Keys that the checker worked out may differ under the project's own compiler, and would go out of date.
    const keys =
      / \| "/.test(printed) && !printed.includes('import(') ? (printed.match(new RegExp(STRING, 'g')) ?? []) : [];
    this.isClumsy ||= keys.some(
      (it) => !['"', "'"].some((quote) => this.#region.text.includes(it.replaceAll('"', quote))),
    );
    for (const [, query, name] of printed.matchAll(NAME)) if (name) this.#note(name, query ? 'value' : 'type');
    const text = printed
      .replace(
        IMPORTED,
        (whole, query: string | undefined, specifier: string, name: string | undefined) =>
          this.#imported(JSON.parse(specifier) as string, query ? undefined : name) ?? whole,
      )
      .replace(new RegExp(STRING, 'g'), (it) => (/['\\]/.test(it) ? it : it.replaceAll('"', this.#style.quote)))
      .replaceAll('; }', ' }');
    this.isClumsy ||= text.length > LONGEST || type.isErrorType();
    return text;
  }

  /** An annotation as it is written, if it means the same at the place. */
  written(node: ts.Node): string | undefined {
    const { text, nodes } = this.#region;
    const free = freeNames([node]);
    const isCarried = (it: ts.Node | undefined): it is ts.Node =>
      it?.kind === SyntaxKind.TypeParameter && !isWithin(it, nodes);
    const fits = free.every((it) => isCarried(it.binding?.declarations[0]) || meansTheSameAt(this.#place.anchor, it));
    if (!fits || isFromJsDoc(node)) return undefined;
    for (const it of free) this.#carry(it.binding?.declarations[0]);
    const span = spanInFile(node);
    return reindented(text, span, indentAt(text, span.start), indentAt(text, spanInFile(this.#place.anchor).start), []);
  }

  /** With those that their constraints name, and without defaults, which the call does not need. */
  typeParameterList(): { name: string; text: string }[] {
    const texts = new Map<ts.Node, { name: string; text: string }>();
    for (const node of this.typeParameters) {
      const { name, constraint } = node as ts.TypeParameterDeclaration;
      const bound = constraint && (this.written(constraint) ?? this.of(this.checker.getTypeAtLocation(constraint)));
      texts.set(node, { name: name.text, text: bound ? `${name.text} extends ${bound}` : name.text });
    }
    return [...texts].sort(([a], [b]) => a.pos - b.pos).map(([, it]) => it);
  }

  /** That of `let x` or `const x = []` grows with what is put in it, so its uses know best. */
  #declaredType({ declaration, uses }: Variable): Type {
    const { checker } = this;
    const own = checker.getTypeAtLocation((declaration as ts.VariableDeclaration).name);
    const reads = isGrowing(declaration) ? uses.filter((it) => !it.writes && !isAddedTo(it.node)) : [];
    const seen = reads.length > 0 ? checker.getTypeAtLocation(reads.map((it) => it.node)) : [];
    const widest = seen.findLast((it) =>
      seen.every((other) => other.id === it.id || checker.isTypeAssignableTo(other, it)),
    );
    return widest ? checker.getBaseTypeOfLiteralType(widest) : own;
  }

  /** The checker forgets the name of a union once `undefined` is added to it. */
  #aliased(type: Type): string | undefined {
    if (!type.isUnionType()) return undefined;
    const members = (it: Type): readonly Type[] => (it.isUnionType() ? it.getTypes() : [it]);
    const present = members(type).filter((it) => !(it.flags & TypeFlags.Undefined));
    if (present.length < 3) return undefined;
    const alias = this.#region.file.source.statements
      .filter((it): it is ts.TypeAliasDeclaration => it.kind === SyntaxKind.TypeAliasDeclaration)
      .find(({ name, typeParameters }) => {
        const own = typeParameters ? [] : members(this.checker.getTypeAtLocation(name));
        return own.length === present.length && own.every(({ id }) => present.some((it) => it.id === id));
      });
    return alias && alias.name.text + (present.length < members(type).length ? ' | undefined' : '');
  }

  #reused({ declaration }: Variable, type: Type): string | undefined {
    const { type: annotation, questionToken, kind } = declaration as ts.ParameterDeclaration;
    if (!annotation || (kind !== SyntaxKind.Parameter && declaration.kind !== SyntaxKind.VariableDeclaration))
      return undefined;
    const meant = this.checker.getTypeFromTypeNode(annotation as ts.TypeNode);
    const text = meant.id === type.id ? this.written(annotation) : undefined;
    return text && questionToken && meant.isErrorType() ? `${text} | undefined` : text;
  }

  #note(name: string, meaning: 'type' | 'value'): void {
    const { first, nodes } = this.#region;
    const [declaration] = bindingAt(first, name, meaning)?.declarations ?? [];
    if (declaration?.kind === SyntaxKind.TypeParameter) return this.#carry(declaration);
    const isLost = declaration !== bindingAt(this.#place.anchor, name, meaning)?.declarations[0];
    this.isUnwritable ||= isLost || (declaration !== undefined && isWithin(declaration, nodes));
  }

  #carry(declaration: ts.Node | undefined): void {
    const isMissing = declaration?.kind === SyntaxKind.TypeParameter && !hasTypeParameter(this.#place, declaration);
    if (isMissing) this.typeParameters.add(declaration);
  }

  #imported(specifier: string, name: string | undefined): string | undefined {
    this.isUnwritable ||= /^(?:\/|\w:)|node_modules/.test(specifier);
    if (!name || name === 'default' || !this.#mayImport) return undefined;
    const { first, file } = this.#region;
    const isTaken =
      bindingAt(first, name, 'type') ??
      bindingAt(file.source, name, 'any') ??
      freeNames([file.source]).find((it) => it.name === name);
    if (isTaken || (this.imports.get(name) ?? specifier) !== specifier) return undefined;
    this.imports.set(name, specifier);
    return name;
  }
}
