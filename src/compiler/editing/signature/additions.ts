// The value and the type of a new parameter. They are read as if written beside the declaration, and must mean that everywhere.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags, TypeFormatFlags } from 'typescript/sync';
import type { Problem } from '../../../model/edits.ts';
import { VerificationError } from '../../../model/errors.ts';
import { isJavaScript } from '../../../model/extensions.ts';
import { originalText } from '../../components/translation.ts';
import { nameText } from '../../lower/syntax.ts';
import { effectIn } from '../../names/effects.ts';
import { isFunctionNode, startOf } from '../../symbols/syntax.ts';
import { hasSetupScript, isInTemplate, isVue } from '../components/syntax.ts';
import { needsOf } from '../imports/needs.ts';
import type { ImportWriter } from '../imports/writer.ts';
import { stepsOf } from '../scope/evaluation.ts';
import { bindingAt, type FreeName, freeNames } from '../scope/free-names.ts';
import { ancestorsOf, descendantsOf, nameOf } from '../sites.ts';
import { type LiveFile, problemAt, type ProjectState } from '../state.ts';
import type { Place } from '../uses.ts';
import { spanInFile } from '../written.ts';
import { HOLDS_STATEMENTS } from './early.ts';
import type { Added } from './order.ts';
import { editsOfSplices } from './splices.ts';

const PROBE = '$$probe';
/** These would mean something else at each call. */
const OF_THE_CALLER = new Set([
  SyntaxKind.ThisKeyword,
  SyntaxKind.SuperKeyword,
  SyntaxKind.AwaitExpression,
  SyntaxKind.YieldExpression,
]);
const HOISTED = new Set([SyntaxKind.FunctionDeclaration, SyntaxKind.ImportDeclaration, SyntaxKind.Parameter]);
const SAYS_NOTHING = /\b(?:any|never)\b|\bimport\(/;

/** Code in a copy of the declaration's file. */
interface Probed {
  file: LiveFile;
  node: ts.Node;
}

export class Addition {
  readonly obstacles: Problem[] = [];
  /** The calls whose file has to import something for the value. */
  readonly importing: Place[] = [];
  /** Given, or else the widened type of the value. None if that says nothing. */
  readonly type: string | undefined;
  readonly #state: ProjectState;
  readonly #home: Place;
  readonly #added: Added;
  readonly #refusal: string;
  readonly #writerOf: (file: LiveFile) => ImportWriter;
  readonly #value: Probed;
  #typeNode: Probed | undefined;
  /** For each name that only the calls can see, what it is at the first of them. */
  readonly #atCalls = new Map<string, ts.Node | undefined>();

  constructor(
    state: ProjectState,
    home: Place,
    added: Added,
    refusal: string,
    writerOf: (file: LiveFile) => ImportWriter,
  ) {
    this.#state = state;
    this.#home = home;
    this.#added = added;
    this.#refusal = refusal;
    this.#writerOf = writerOf;
    this.#value = this.#probe('initializer', `= ${added.value}`, `${added.value} is not an expression.`);
    if (
      stepsOf(this.#value.node).some(
        (it) => OF_THE_CALLER.has(it.kind) || (nameText(it) === 'arguments' && nameOf(it.parent) !== it),
      )
    )
      throw new VerificationError(`${refusal} ${added.value} would not mean the same at every call.`);
    this.type = added.type ?? widenedType(this.#value);
  }

  /** The names that it is written with, whose imports have to stay. */
  get names(): string[] {
    return freeNames([this.#value.node, ...(this.#typeNode ? [this.#typeNode.node] : [])]).map(({ name }) => name);
  }

  valueAt(place: Place): string {
    return this.#writtenAt(this.#value, place);
  }

  /** `place` is a declaration in TypeScript. */
  typeAt(place: Place): string {
    const { name, value } = this.#added;
    const ask = `Give its type, as ${name}:type=${value}.`;
    if (this.type === undefined)
      throw new VerificationError(`${this.#refusal} The type of ${value} is not known. ${ask}`);
    if (/^(?:string|number|boolean)(?:\[\])?$/.test(this.type)) return this.type;
    this.#typeNode ??= this.#probe('type', `: ${this.type}`, `${this.type} is not a type.`);
    const unseen = freeNames([this.#typeNode.node]).find((it) => !it.binding && !this.#isGlobal(it));
    if (unseen && this.#added.type === undefined)
      throw new VerificationError(
        `${this.#refusal} ${unseen.name}, in the type of ${value}, is not visible there. ${ask}`,
      );
    return this.#writtenAt(this.#typeNode, place);
  }

  get #statement(): ts.Node {
    const { node } = this.#home;
    return [node, ...ancestorsOf(node)].find((it) => HOLDS_STATEMENTS.has(it.parent.kind)) ?? node;
  }

  #probe(part: 'initializer' | 'type', written: string, fault: string): Probed {
    const { path, source, project } = this.#home.file;
    const [text, { end }] = [originalText(source), spanInFile(this.#statement)];
    const probe = `\n;function ${PROBE}(${PROBE} ${written}) {}\n`;
    const state = this.#state.with(new Map([[path, text.slice(0, end) + probe + text.slice(end)]]));
    const file = state.file(path);
    const parameter = descendantsOf(file.source).find(
      (it) => it.kind === SyntaxKind.Parameter && nameText(nameOf(it)) === PROBE,
    );
    const node = (parameter as ts.ParameterDeclaration | undefined)?.[part];
    const errors = ({ program }: LiveFile['project']): number =>
      program.getSyntacticDiagnostics([state.layout.fileOf(path)]).length;
    // A JavaScript file may have a twin in TypeScript, and its parser reads a type though it then rejects it.
    const isBroken =
      (part === 'initializer' || !isJavaScript(source.fileName)) && errors(file.project) > errors(project);
    if (!node || node.getText() !== written.slice(2) || isBroken)
      throw new VerificationError(`${this.#refusal} ${fault}`);
    return { file, node };
  }

  /** Whether a statement above a variable or a class runs some function of its file. */
  #mayRunBefore(name: string): boolean {
    const [declaration] = bindingAt(this.#statement, name, 'value')?.declarations ?? [];
    const { source } = this.#home.file;
    if (!declaration || HOISTED.has(declaration.kind)) return false;
    const around = ancestorsOf(declaration).find(({ kind }) => HOLDS_STATEMENTS.has(kind)) as ts.Block | undefined;
    const above = [...(around?.statements ?? [])].filter(({ end }) => end <= declaration.pos);
    const isOwnCode = ({ binding }: FreeName): boolean =>
      binding !== undefined && !binding.alias && binding.declarations.flatMap(descendantsOf).some(isFunctionNode);
    return above.some((it) => effectIn(it, source) !== undefined && freeNames([it]).some(isOwnCode));
  }

  #isGlobal({ name, meaning }: FreeName): boolean {
    const { file, node } = this.#home;
    const flags = meaning === 'value' ? SymbolFlags.Value : SymbolFlags.Type | SymbolFlags.Namespace;
    return file.project.checker.resolveName(name, flags, node) !== undefined;
  }

  #writtenAt(code: Probed, place: Place): string {
    const { file, node } = place;
    const home = this.#home.file;
    const refuse = (message: string): void => void this.obstacles.push(problemAt(file, node, message));
    const isMarkup = isVue(file) && isInTemplate(file, node.end);
    const isValue = code === this.#value;
    const imported = freeNames([code.node]).filter((free) => {
      const { name, meaning, binding } = free;
      const here = bindingAt(node, name, meaning)?.declarations[0];
      if (isMarkup && (binding ? !hasSetupScript(file) : !IN_VUE_TEMPLATES.test(name)))
        refuse(`this template cannot see "${name}"`);
      if (!binding && !this.#isGlobal(free)) {
        // A type's name may be a type parameter, which each declaration has for itself.
        if (!this.#atCalls.has(name)) this.#atCalls.set(name, here);
        if (isValue && this.#atCalls.get(name) !== here)
          refuse(`"${name}" is not visible at the declaration, and is not the same here as at the other calls`);
        return false;
      }
      if (isValue && binding && this.#mayRunBefore(name))
        refuse(`code above the declaration of "${name}" may make this call before that has a value: move it up first`);
      if (file.path !== home.path && binding?.isTopLevel) return true;
      if (file.path !== home.path && binding) refuse(`"${name}" is local to the declaration, and not visible here`);
      else if (here !== bindingAt(this.#statement, name, meaning)?.declarations[0])
        refuse(`"${name}" means something else here than at the declaration`);
      return false;
    });
    const needs = needsOf(this.#state, [code.node], { from: code.file, to: file, place: node, names: imported });
    for (const { message } of needs.obstacles) refuse(message);
    for (const it of needs.imports) this.#writerOf(file).add(it);
    if (isValue && needs.imports.some(({ isType }) => !isType)) this.importing.push(place);
    for (const name of needs.exports) this.#writerOf(home).export(name);
    return respelled(code, needs.respelled, isMarkup ? quoteInMarkup(place) : this.#writerOf(file).dialect.quote);
  }
}

const IN_VUE_TEMPLATES =
  /^(?:undefined|Infinity|NaN|Math|Number|Date|Array|Object|Boolean|String|RegExp|Map|Set|JSON|Intl|BigInt)$/;

function widenedType({ file, node }: Probed): string | undefined {
  const { checker } = file.project;
  const type = checker.getTypeAtLocation((node.parent as ts.ParameterDeclaration).name);
  const text = checker.typeToString(type, node, TypeFormatFlags.NoTruncation);
  return SAYS_NOTHING.test(text) ? undefined : text.replaceAll('; }', ' }');
}

/** The one that does not end the attribute. */
function quoteInMarkup({ file, node }: Place): string {
  const opening = /=\s*(["'])(?:(?!\1)[^])*$/.exec(
    originalText(file.source).slice(0, spanInFile(node).start).slice(-400),
  );
  return opening?.[1] === "'" ? '"' : "'";
}

function respelled({ file: { source }, node }: Probed, names: Map<ts.Node, string>, quote: string): string {
  const strings = descendantsOf(node)
    .filter((it) => it.kind === SyntaxKind.StringLiteral && it.parent.kind !== SyntaxKind.JsxAttribute)
    .filter((it) => !it.getText().slice(1, -1).includes(quote))
    .map((it) => [it, quote + it.getText().slice(1, -1) + quote] as const);
  const splices = [...names, ...strings].map(([it, text]) => ({ start: startOf(it), end: it.end, parts: [text] }));
  const whole = { start: startOf(node), end: node.end };
  return editsOfSplices('', source.text, [...splices, { ...whole, parts: [whole] }])[0]?.text ?? node.getText();
}
