// Puts a function's body in the place of one call, with no function around it.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { hasModifier, modifiersOf } from '../../lower/syntax.ts';
import { firstImpatient } from '../extract/waiting.ts';
import { type Evaluation, evaluationOf, isPrimitive, stepsOf } from '../scope/evaluation.ts';
import { functionAround } from '../scope/variables.ts';
import { type Code, operandOf } from '../scope/parentheses.ts';
import type { Style } from '../style.ts';
import { asStatement, bindArguments } from './arguments.ts';
import type { Callee } from './callee.ts';
import { commentsBefore } from './comments.ts';
import { Namer } from './names.ts';
import { alwaysAwaits, heaviest, isArrowBody, isCallee, isTriedIn, loopAround, pathTo } from './order.ts';
import { asStatements, isDiscarded, preceded } from './placing.ts';
import { alwaysLeaves, asChoice, isEquality, negated, returnsIn, withoutReturns } from './returns.ts';
import { isLate, isMember, isPattern, type Slot } from './slots.ts';
import { bare, type Copier, joined, type Patch, spanOf, styleIn, withParentheses, word } from './text.ts';
import { annotation, bindTypeParameters, cast, keepsTypes, resultType, untypedVariable } from './types.ts';
import { copierFor, isInMarkup, replacing, type Rewrite, settled, TYPING, type Use } from './use.ts';

export class Expansion {
  readonly #callee: Callee;
  readonly #use: Use;
  readonly #call: ts.CallExpression;
  readonly #slots: Slot[];
  readonly #copier: Copier;
  readonly #namer: Namer;
  readonly #style: Style;
  /** The call, with the `await` that an async function's has. */
  readonly #place: ts.Node;
  readonly #isAwaited: boolean;
  #lead: string[] = [];
  #pauses: boolean | undefined;

  constructor(callee: Callee, use: Use, call: ts.CallExpression, slots: Slot[]) {
    this.#callee = callee;
    this.#use = use;
    this.#call = call;
    this.#slots = slots;
    this.#copier = copierFor(use);
    this.#namer = new Namer(callee, use);
    this.#style = styleIn(use.file);
    const { parent } = withParentheses(call);
    this.#isAwaited = callee.isAsync && parent.kind === SyntaxKind.AwaitExpression;
    this.#place = withParentheses(this.#isAwaited ? parent : call);
  }

  /** None if the result could not be shown to behave the same. */
  rewrite(): Rewrite | undefined {
    const [callee, use, copier] = [this.#callee, this.#use, this.#copier];
    if (!this.#keepsTiming() || (callee.hasVar && loopAround(functionAround(this.#call), this.#call))) return undefined;
    const unwritable = bindTypeParameters(callee, use, this.#call, copier);
    const handled = this.#slots.flatMap((it) => (it.declaration && !isPattern(it) ? [it.declaration] : []));
    this.#namer.renameLocals(copier, this.#call, handled);
    this.#lead = bindArguments(callee, use, this.#slots, copier, this.#namer);
    const patches = this.#patches();
    if (!patches || unwritable.some((it) => copier.names.includes(it))) return undefined;
    const { declared } = this.#namer;
    return { patches, names: copier.names, declared, dependsOnStatement: this.#lead.length > 0 };
  }

  /** An async body can only go where its caller waits for it, and still lets other work run. */
  #keepsTiming(): boolean {
    const { isAsync, body } = this.#callee;
    if (!isAsync) return true;
    const isInTry = (node: ts.Node, root: ts.Node): boolean =>
      pathTo(node, root).some(({ kind }) => kind === SyntaxKind.TryStatement);
    const caller = functionAround(this.#call);
    if (!this.#isAwaited)
      return this.#isReturned() && hasModifier(caller, SyntaxKind.AsyncKeyword) && !isInTry(this.#call, caller);
    const returns = returnsIn(body);
    // Awaiting such a value inside the `try` would catch what the function let through.
    if (returns.some((it) => it.expression && this.#mayBePromise(it.expression) && isInTry(it, body))) return false;
    return (
      this.#awaits() ||
      body.kind !== SyntaxKind.Block ||
      (alwaysLeaves((body as ts.Block).statements) && returns.every((it) => it.expression))
    );
  }

  /** A body that awaits only sometimes will do if nothing is left to run in the pause that it skips. */
  #awaits(): boolean {
    const { body } = this.#callee;
    this.#pauses ??=
      stepsOf(body).some(({ kind }) => kind === SyntaxKind.AwaitExpression) &&
      (alwaysAwaits(body) || !firstImpatient(this.#use.file.state, functionAround(this.#call)));
    return this.#pauses;
  }

  #mayBePromise(value: ts.Node): boolean {
    const { AwaitExpression, ArrayLiteralExpression, ObjectLiteralExpression } = SyntaxKind;
    return (
      ![AwaitExpression, ArrayLiteralExpression, ObjectLiteralExpression].includes(bare(value).kind) &&
      !isPrimitive(this.#use.home, value)
    );
  }

  #isReturned(): boolean {
    return this.#place.parent.kind === SyntaxKind.ReturnStatement || isArrowBody(this.#place);
  }

  #needsAwait(value: ts.Node | undefined): boolean {
    if (value && bare(value).kind === SyntaxKind.AwaitExpression) return false;
    return this.#isAwaited && (!value || !this.#awaits() || this.#mayBePromise(value));
  }

  #result(code: Code, value: ts.Node | undefined): Code {
    const awaited = this.#needsAwait(value) ? { text: `await ${operandOf('unary', code)}`, operator: 'unary' } : code;
    const isCast =
      this.#use.typing >= TYPING.result && keepsTypes(this.#use) && (this.#isAwaited || !this.#callee.isAsync);
    const type =
      isCast && this.#place.parent.kind !== SyntaxKind.ExpressionStatement ? resultType(this.#callee) : undefined;
    return cast(awaited, type && this.#copier.code(type).text);
  }

  #patches(): Patch[] | undefined {
    const { body } = this.#callee;
    if (body.kind !== SyntaxKind.Block) {
      if (isDiscarded(this.#use.file, this.#place)) return this.#asStatements(this.#discard(body));
      return this.#asExpression([], this.#copier.code(body), bare(body));
    }
    const statements: ts.Node[] = [...(body as ts.Block).statements];
    if (isDiscarded(this.#use.file, this.#place))
      return this.#asStatements(withoutReturns(statements, this.#copier, (it) => this.#discard(it), this.#style));
    const first = statements.findIndex((it) => returnsIn(it).length > 0);
    const [before, tail] = first < 0 ? [statements, []] : [statements.slice(0, first), statements.slice(first)];
    if (
      this.#isReturned() &&
      (statements.length > 1 || (statements.length === 1 && tail.length === 0)) &&
      (tail.length > 1 || tail[0]?.kind !== SyntaxKind.ReturnStatement)
    )
      return this.#asReturn(statements);
    const choice = tail.length === 0 ? word('undefined') : asChoice(tail, this.#copier);
    const only = tail[0]?.kind === SyntaxKind.ReturnStatement ? (tail[0] as ts.ReturnStatement).expression : undefined;
    if (choice) return this.#asExpression(before, choice, only && bare(only));
    return this.#isReturned() ? this.#asReturn(statements) : this.#asVariable(statements);
  }

  #discard(value: ts.Node | undefined): string {
    const given = this.#slots.filter((it) => !it.isHoisted && it.weight === 'acts').flatMap((it) => it.places);
    const holdsArgument = value && given.some((it) => it.pos >= value.pos && it.end <= value.end);
    if (!value || (!holdsArgument && !this.#needsAwait(value) && this.#isIdle(value))) return '';
    return asStatement(this.#result(this.#copier.code(value), value), this.#style.semicolon);
  }

  /** A call whose value nobody takes may be there to see whether it throws. */
  #isIdle(value: ts.Node): boolean {
    const weight = evaluationOf(this.#use.home, value);
    const calls = stepsOf(value).some(({ kind }) =>
      [SyntaxKind.CallExpression, SyntaxKind.NewExpression].includes(kind),
    );
    if (weight === 'acts' || calls) return false;
    return weight === 'constant' || !isTriedIn(functionAround(this.#call), this.#call);
  }

  #asExpression(before: ts.Node[], code: Code, value: ts.Node | undefined): Patch[] | undefined {
    const [use, place] = [this.#use, this.#place];
    // Calling `a.b` would give it a `this`.
    if (isCallee(place) && value && (isMember(value) || this.#slots.some((it) => it.places.includes(value))))
      return undefined;
    const result = this.#result(code, value);
    const typed =
      use.typing === TYPING.none ? annotation(use, place, resultType(this.#callee), value, this.#copier) : [];
    const statements = joined([...this.#lead, this.#copier.statements(before)]);
    const last = before.length > 0 ? (this.#callee.body as ts.Block).statements[before.length] : undefined;
    const lines = [statements, ...(last ? commentsBefore(last) : [])].join('\n');
    const inner = this.#isAwaited ? bare(place) : this.#call;
    const isNegated = (place.parent as ts.PrefixUnaryExpression).operator === SyntaxKind.ExclamationToken;
    const patch =
      isNegated && result === code && value && isEquality(value)
        ? replacing(use.file, place.parent, { text: negated(value, this.#copier), operator: '==' })
        : replacing(use.file, inner, result);
    const patches = [...typed, patch];
    return lines === '' ? patches : preceded(use.file, place, lines, patches, this.#weight(before));
  }

  /** Of all that runs ahead of the call's own place. */
  #weight(statements: ts.Node[]): Evaluation {
    const moved = this.#slots.filter((it) => it.isHoisted || statements.length > 0);
    const late = this.#slots.flatMap((it) =>
      it.declaration && isLate(this.#callee, this.#use, it) ? [it.declaration] : [],
    );
    return heaviest([
      ...moved.map(({ weight }) => weight),
      ...[...late, ...statements].map((it) => evaluationOf(this.#use.home, it)),
    ]);
  }

  #asReturn(statements: ts.Node[]): Patch[] | undefined {
    const { semicolon } = this.#style;
    for (const statement of statements.flatMap(returnsIn)) {
      const { expression } = statement;
      if (expression && (this.#needsAwait(expression) || this.#use.typing >= TYPING.result))
        this.#copier.swaps.set(bare(expression), this.#result(this.#copier.code(expression), expression));
    }
    const { parent } = this.#place;
    const { body } = functionAround(parent.kind === SyntaxKind.ReturnStatement ? parent : this.#place) as {
      body?: ts.Block;
    };
    const isLast = isArrowBody(this.#place) || body?.statements.at(-1) === parent;
    const end = isLast || alwaysLeaves(statements) ? '' : `return${semicolon}`;
    return this.#asStatements(joined([this.#copier.statements(statements), end]));
  }

  #asStatements(body: string | undefined): Patch[] | undefined {
    return body === undefined ? undefined : asStatements(this.#use.file, this.#place, joined([...this.#lead, body]));
  }

  /** The body sets a variable, which the call's statement then reads. */
  #asVariable(statements: ts.Node[]): Patch[] | undefined {
    const [use, place, { semicolon }] = [this.#use, this.#place, this.#style];
    const variable = untypedVariable(place);
    const statement = variable?.parent.parent;
    const isOwn =
      variable &&
      statement?.kind === SyntaxKind.VariableStatement &&
      modifiersOf(statement).length === 0 &&
      (variable.parent as ts.VariableDeclarationList).declarations.length === 1 &&
      [NodeFlags.Const, NodeFlags.Let].includes(variable.parent.flags & NodeFlags.BlockScoped) &&
      !stepsOf(this.#callee.node.body ?? place).some(
        (it) => it.kind === SyntaxKind.Identifier && it.getText() === variable.name.getText(),
      );
    const name = isOwn ? variable.name.getText() : this.#namer.declare('result', false);
    const sink = (value: ts.Node | undefined): string =>
      value ? `${name} = ${operandOf('=', this.#result(this.#copier.code(value), value))}${semicolon}` : '';
    const body = withoutReturns(statements, this.#copier, sink, this.#style);
    if (body === undefined) return undefined;
    const type = keepsTypes(use) ? resultType(this.#callee) : undefined;
    const lines = joined([
      ...this.#lead,
      `let ${name}${type ? `: ${this.#copier.code(type).text}` : ''}${semicolon}`,
      body,
    ]);
    if (!isOwn || isInMarkup(use.file, place))
      return preceded(use.file, place, lines, [replacing(use.file, place, word(name))], this.#weight(statements));
    return [settled(use.file, statement, { ...spanOf(statement), text: lines })];
  }
}
