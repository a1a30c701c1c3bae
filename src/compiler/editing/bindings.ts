// Asks the checker which declarations each site means.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type Checker, isUnionType, SymbolFlags, type Symbol as TsSymbol, type Type } from 'typescript/sync';
import { IMPORT_HUBS } from '../../model/name-facts.ts';
import { nameText, unwrap } from '../lower/syntax.ts';
import { rootDeclaration } from '../symbols/declarations.ts';
import { memberName } from '../symbols/syntax.ts';
import { ComponentMeanings } from './components/meanings.ts';
import { isRequired, isScriptValue, ownerOf, roleOf } from './roles.ts';
import { ancestorsOf, holderOf, type Site, type Sites } from './sites.ts';

/** A property that a type has, though nothing declares it: one of `Record<'a' | 'b', T>`, say. */
export const UNDECLARED = 'other:undeclared';

/** Their second argument names a property of their first. */
const TAKES_KEY =
  /^(?:spyOn|spy|stub|spyOnProperty|replace(?:Property|Getter|Setter)?|method|[gs]etter|defineProperty|getOwnPropertyDescriptor|hasOwn)$/;

export class Bindings {
  readonly sites: Sites;
  readonly components: ComponentMeanings;
  readonly #symbols = new Map<ts.Node, TsSymbol | undefined>();
  readonly #meanings = new Map<Site, string[]>();

  constructor(sites: Sites) {
    this.sites = sites;
    this.components = new ComponentMeanings({
      sites,
      propertyAt: ({ project: { checker } }, node, name) =>
        this.propertyOf(checker, checker.getTypeAtLocation(node), name),
      automatic: (site) => this.#automatic(site),
    });
  }

  /** The keys of the declarations that a site means. None, if the checker cannot tell. */
  meaningOf(site: Site): string[] {
    const meaning = this.#meanings.get(site) ?? [...new Set(this.#resolve(site))].sort();
    this.#meanings.set(site, meaning);
    return meaning;
  }

  /** The declarations of a type's property, in every member of a union. */
  propertyOf(checker: Checker, type: Type | undefined, name: string): string[] {
    if (!type) return [];
    const apparent = checker.getApparentType(type);
    if (isUnionType(apparent)) return apparent.getTypes().flatMap((each) => this.propertyOf(checker, each, name));
    return this.#keysOf(checker.getPropertyOfType(apparent, name));
  }

  /** The site's name as a property of what `node` is, whatever it has been cast to. */
  propertyOfNode({ file, name }: Site, node: ts.Node): string[] {
    const { checker } = file.project;
    const nodes = [...new Set([node, unwrap(node)])];
    return checker.getTypeAtLocation(nodes).flatMap((type) => this.propertyOf(checker, type, name));
  }

  #resolve(site: Site): string[] {
    const own = this.#byChecker(site);
    return this.sites.state.translations.size > 0 ? this.components.of(site, own) : own;
  }

  #byChecker(site: Site): string[] {
    const holder = holderOf(site);
    const { checker } = site.file.project;
    switch (roleOf(site)) {
      case 'specified': {
        const automatic = isFromHub(holder) ? this.#automatic(site) : undefined;
        if (automatic) return automatic;
        const alias = checker.getSymbolAtLocation((holder as ts.ImportSpecifier).name);
        return this.#keysOf(
          alias && alias.flags & SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(alias) : undefined,
        );
      }
      case 'access':
        return this.#accessed(site, (holder as ts.PropertyAccessExpression).expression);
      case 'pattern':
        return this.#destructured(site);
      case 'string':
        return this.#spelled(site);
      case 'lexical':
        return this.#lexical(site);
      default:
        return [site.key, ...this.#keysOf(this.#symbolAt(site))];
    }
  }

  #accessed(site: Site, receiver: ts.Node): string[] {
    const direct = this.#keysOf(this.#symbolAt(site));
    const isPlain = direct.length > 0 && unwrap(receiver) === receiver;
    return isPlain ? direct : [...direct, ...this.propertyOfNode(site, receiver)];
  }

  #destructured(site: Site): string[] {
    const pattern = ownerOf(site);
    const { checker } = site.file.project;
    if (pattern.kind === SyntaxKind.ObjectLiteralExpression) {
      return this.propertyOf(
        checker,
        checker.getTypeOfAssignmentPattern(pattern as ts.ObjectLiteralExpression),
        site.name,
      );
    }
    // The type of a pattern with a value is partly the pattern's own, so the value is asked where there is one.
    const { kind, initializer, type } = pattern.parent as ts.VariableDeclaration;
    const value = kind === SyntaxKind.VariableDeclaration && !type ? initializer : undefined;
    const own = this.sites.at(site.file.path, (holderOf(site) as ts.BindingElement).name).map(({ key }) => key);
    return this.propertyOfNode(site, value ?? pattern).filter((key) => !own.includes(key));
  }

  #lexical(site: Site): string[] {
    const { checker } = site.file.project;
    const holder = holderOf(site);
    const isValue = site.half === 'right' && holder.kind === SyntaxKind.ShorthandPropertyAssignment;
    const symbol = isValue ? checker.getShorthandAssignmentValueSymbol(holder) : this.#symbolAt(site);
    const keys = this.#keysOf(symbol);
    const isFree = !keys.some((key) => key.replace(/^other:/, '').startsWith(`${site.file.path}#`));
    const automatic = isFree ? this.#automatic(site) : undefined;
    if (automatic) return automatic;
    const declared = this.sites.withKey(keys[0] ?? '');
    const own =
      declared && isScriptValue(declared)
        ? this.sites.inFile(site.file.path).filter((it) => it.name === site.name && isScriptValue(it))
        : [];
    // Scripts that each declare a name are not run together, though the checker puts them in one scope.
    if (own.length > 0) return own.map(({ key }) => key);
    const isRequire = declared?.file === site.file && isRequired(holderOf(declared));
    return isRequire && holder.kind !== SyntaxKind.QualifiedName
      ? [this.#nearestRequired(site)?.key ?? declared.key]
      : keys;
  }

  /** The export that a framework imports under the site's name. */
  #automatic({ file, name }: Site): string[] | undefined {
    const { state } = this.sites;
    const exporter = state.autoImports.exporterOf(file.path, name);
    if (exporter === undefined) return undefined;
    const { project, source } = state.file(exporter);
    const module = project.checker.getSymbolAtLocation(source);
    return module && this.#keysOf(project.checker.getMemberInModuleExports(module, name));
  }

  /** The checker takes a `const` from `require()` to belong to the whole function, not to its block. */
  #nearestRequired(site: Site): Site | undefined {
    const required = this.sites
      .inFile(site.file.path)
      .filter((it) => it.name === site.name && roleOf(it) === 'lexical' && isRequired(holderOf(it)));
    const blockOf = (it: Site): ts.Node => rootDeclaration(holderOf(it)).parent.parent.parent;
    return ancestorsOf(site.node).flatMap((block) => required.filter((it) => blockOf(it) === block))[0];
  }

  /** A string that names a property: `T['a']`, `Pick<T, 'a'>`, `'a' in x`, `spyOn(x, 'a')`. */
  #spelled(site: Site): string[] {
    const subject = subjectOfString(site.node);
    return subject ? this.propertyOfNode(site, subject) : [];
  }

  #symbolAt({ file, node }: Site): TsSymbol | undefined {
    if (!this.#symbols.has(node)) {
      const nodes = this.sites.inFile(file.path).map((site) => site.node);
      const symbols = file.project.checker.getSymbolAtLocation(nodes);
      nodes.forEach((each, index) => this.#symbols.set(each, symbols[index]));
    }
    return this.#symbols.get(node);
  }

  #keysOf(symbol: TsSymbol | undefined): string[] {
    if (!symbol || symbol.flags & SymbolFlags.Signature) return [];
    const { declarations } = symbol;
    if (declarations.length > 0) return declarations.map((handle) => this.sites.keyOf(handle));
    return symbol.name === 'unknown' || !(symbol.flags & SymbolFlags.ClassMember) ? [] : [UNDECLARED];
  }
}

function isFromHub(specifier: ts.Node): boolean {
  const written = ancestorsOf(specifier).map((node) =>
    nameText((node as Partial<ts.ImportDeclaration>).moduleSpecifier),
  );
  return written.some((it) => it !== undefined && IMPORT_HUBS.has(it));
}

function subjectOfString(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  if (parent.kind === SyntaxKind.LiteralType) return subjectOfKeyType(parent);
  if (parent.kind === SyntaxKind.BinaryExpression) {
    const { left, operatorToken, right } = parent as ts.BinaryExpression;
    return left === node && operatorToken.kind === SyntaxKind.InKeyword ? right : undefined;
  }
  if (parent.kind !== SyntaxKind.CallExpression) return undefined;
  const call = parent as ts.CallExpression;
  const callee = memberName(call.expression) ?? nameText(call.expression) ?? '';
  return call.arguments[1] === node && TAKES_KEY.test(callee) ? call.arguments[0] : undefined;
}

function subjectOfKeyType(key: ts.Node): ts.Node | undefined {
  const { parent } = key;
  if (parent.kind === SyntaxKind.UnionType || parent.kind === SyntaxKind.ParenthesizedType)
    return subjectOfKeyType(parent);
  if (parent.kind === SyntaxKind.IndexedAccessType) {
    const { objectType, indexType } = parent as ts.IndexedAccessTypeNode;
    return indexType === key ? objectType : undefined;
  }
  if (parent.kind !== SyntaxKind.TypeReference && parent.kind !== SyntaxKind.ExpressionWithTypeArguments)
    return undefined;
  const { typeName, expression, typeArguments } = parent as ts.TypeReferenceNode & { expression?: ts.Node };
  const [subject, keys] = typeArguments ?? [];
  if (keys !== key || !subject) return undefined;
  const utility = nameText(expression ?? typeName) ?? '';
  if (/Pick|Omit/.test(utility)) return subject;
  const isKeyOf = /^(?:Exclude|Extract)$/.test(utility) && subject.kind === SyntaxKind.TypeOperator;
  return isKeyOf ? (subject as ts.TypeOperatorNode).type : undefined;
}
