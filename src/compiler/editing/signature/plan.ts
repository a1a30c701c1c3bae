// The edits that give a function another list of parameters, and what stands in their way.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { addTo } from '../../../model/collections.ts';
import type { Problem } from '../../../model/edits.ts';
import type { JsxFactory } from '../../../workspace/jsx-settings.ts';
import { originalText } from '../../components/translation.ts';
import { literalText, nameText } from '../../lower/syntax.ts';
import { orphanedImports } from '../deletion.ts';
import { ImportWriter } from '../imports/writer.ts';
import { isWithin } from '../scope/free-names.ts';
import { nameOf } from '../sites.ts';
import { type LiveFile, problemAt, type TextEdit } from '../state.ts';
import type { Place } from '../uses.ts';
import { spanInFile } from '../written.ts';
import { Addition } from './additions.ts';
import { recalled } from './calls.ts';
import { type Added, addedIn, arrange, type Order, parametersOf, type Signature } from './order.ts';
import { droppedParameters, isOptional, obstaclesIn, redeclared } from './parameters.ts';
import { editsOfSplices, type Splice } from './splices.ts';
import type { Subject } from './subject.ts';

export interface SignaturePlan {
  edits: TextEdit[];
  obstacles: Problem[];
  /** The calls whose file gains an import that runs. */
  importing: Place[];
  /** The parameters and the arguments that go. */
  gone: ts.Node[];
}

export function planSignature(subject: Subject, order: Order, factories: JsxFactory[], refusal: string): SignaturePlan {
  return new Planner(subject, order, refusal).plan(factories);
}

class Planner {
  readonly #subject: Subject;
  readonly #order: Order;
  readonly #names: (string | undefined)[];
  readonly #additions: Map<Added, Addition>;
  readonly #writers = new Map<LiveFile, ImportWriter>();
  readonly #splices = new Map<LiveFile, Splice[]>();
  readonly #obstacles: Problem[] = [];
  readonly #gone: ts.Node[] = [];

  constructor(subject: Subject, order: Order, refusal: string) {
    const { file, signature, trace } = subject;
    this.#subject = subject;
    this.#names = parametersOf(signature).map(({ name }) => nameText(name));
    const slots = order.slots.map((it) => (typeof it === 'number' ? it : { ...it }));
    this.#order = { ...order, slots };
    this.#additions = new Map(
      addedIn(this.#order).map((added) => {
        const addition = new Addition(trace.state, { file, node: signature }, { ...added }, refusal, (it) =>
          this.#writerOf(it),
        );
        added.type = addition.type;
        return [added, addition];
      }),
    );
  }

  plan(factories: JsxFactory[]): SignaturePlan {
    const { trace } = this.#subject;
    const order = this.#order;
    this.#gone.push(...[...trace.signatures.keys()].flatMap((it) => droppedParameters(it, order)));
    this.#calls();
    for (const [signature, file] of trace.signatures) this.#declaration(file, signature);
    for (const place of trace.positions) this.#position(place);
    const additions = [...this.#additions.values()];
    const needed = additions.flatMap(({ names }) => names);
    for (const [file, splices] of this.#splices) {
      const writer = this.#writerOf(file);
      for (const edit of editsOfSplices(file.path, originalText(file.source), splices)) writer.edit(edit);
      const gone = this.#goneFrom(file);
      const orphans = gone.length > 0 ? orphanedImports(trace.state, file, gone, factories) : [];
      writer.remove(...orphans.filter((it) => !needed.includes(nameText(nameOf(it)) ?? '')));
    }
    return {
      edits: [...this.#writers].flatMap(([file, writer]) => writer.edits(this.#goneFrom(file))),
      obstacles: [...this.#obstacles, ...additions.flatMap(({ obstacles }) => obstacles)],
      importing: additions.flatMap(({ importing }) => importing),
      gone: this.#gone,
    };
  }

  #calls(): void {
    const { trace, signature } = this.#subject;
    const parameters = parametersOf(signature);
    const { slots } = this.#order;
    const isSpare = (slot: number | Added): boolean =>
      typeof slot === 'number' && isOptional(parameters[slot] as ts.ParameterDeclaration);
    const mayOmit = (position: number): boolean =>
      slots.includes(position) && slots.slice(slots.indexOf(position)).every(isSpare);
    const temporaries = new Map<ts.Node, Set<string>>();
    // Outer calls first: one inside an argument that goes needs no change.
    for (const call of [...trace.calls.values()].sort((a, b) => b.node.end - a.node.end)) {
      const { file, node } = call;
      if (isWithin(node, this.#gone)) continue;
      const takenIn = (scope: ts.Node): Set<string> => {
        const taken = temporaries.get(scope) ?? new Set<string>();
        temporaries.set(scope, taken);
        return taken;
      };
      const valueOf = (added: Added): string => this.#additionOf(added).valueAt({ file, node });
      const result = recalled(file, call, { order: this.#order, names: this.#names, mayOmit, valueOf, takenIn });
      if ('gone' in result) this.#gone.push(...result.gone);
      this.#take(file, 'gone' in result ? result.splices : result);
    }
  }

  #declaration(file: LiveFile, signature: Signature): void {
    const isCalled = (): boolean =>
      [...this.#subject.trace.calls.values()].some((call) => {
        const own = call.file.project.checker.getResolvedSignature(call.node).declaration?.resolve();
        return own?.end === signature.end && own.getSourceFile().fileName === file.source.fileName;
      });
    const typeOf = (added: Added): string => this.#additionOf(added).typeAt({ file, node: signature });
    this.#obstacles.push(...obstaclesIn(file, signature, this.#order, this.#gone));
    this.#take(file, redeclared({ file, signature, isCalled, typeOf }, this.#order, this.#names));
  }

  #position({ file, node }: Place): void {
    if (isWithin(node, this.#gone)) return;
    const old = Number(literalText(node));
    const now = arrange(this.#order, old + 1).indexOf(old);
    const picked = node.kind === SyntaxKind.NumericLiteral ? String(now) : node.getText().replace(/\d+/, String(now));
    this.#take(
      file,
      now < 0
        ? problemAt(file, node, 'this is the type of a parameter that would be dropped')
        : [{ ...spanInFile(node), parts: [picked] }],
    );
  }

  #take(file: LiveFile, result: Splice[] | Problem): void {
    if (Array.isArray(result)) for (const splice of result) addTo(this.#splices, file, splice);
    else this.#obstacles.push(result);
  }

  #goneFrom({ source }: LiveFile): ts.Node[] {
    return this.#gone.filter((it) => it.getSourceFile() === source);
  }

  #additionOf(added: Added): Addition {
    return this.#additions.get(added) as Addition;
  }

  #writerOf(file: LiveFile): ImportWriter {
    const writer = this.#writers.get(file) ?? new ImportWriter(this.#subject.trace.state, file);
    this.#writers.set(file, writer);
    return writer;
  }
}
