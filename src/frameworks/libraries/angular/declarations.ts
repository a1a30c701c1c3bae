// The project's components, directives and pipes, and which of them a template means.
import { posix } from 'node:path';
import type { Cell, ClassValue, FlowBuilder, SharedList, Site, Value } from '../../../flow/api.ts';
import { distinct, groupBy } from '../../../model/collections.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { parseSource } from '../../engine/source-syntax.ts';
import { type Element, namesIn, namesOf, parseSelector } from './selectors.ts';

const DECLARED = parseSource('arg0.declarations') ?? [];

interface Declaration {
  /** The decorator's name. */
  kind: string;
  options: Cell;
}

/** Each list is under the name that a template looks up, so a template depends only on the classes that it could mean. */
export class Declarations {
  readonly #flow: FlowBuilder;

  constructor(feedback: Feedback) {
    const flow = (this.#flow = feedback.flow);
    for (const kind of ['Component', 'Directive', 'Pipe', 'NgModule']) {
      feedback.onDecorator('angular', `<@angular/core>.${kind}`, (at) => {
        const { applied, record } = at;
        if (!applied || applied.frame.fn.unit.isTest) return;
        // The argument's own cell is another whenever an edit renumbers the file's variables.
        const options = flow.cell();
        flow.connect(record.args.cells[0], options);
        flow.watch(flow.variable(applied.frame, applied.target.class), (owner) => {
          if (owner.kind !== 'class') return;
          this.#declare(owner, { kind, options });
          if (kind === 'NgModule')
            feedback.flows.each(at, DECLARED, (it) => void (it.kind === 'class' && this.#modulesOf(it).add(owner)));
        });
      });
    }
  }

  /** With the directives that they put on their host. */
  onElement(element: Element, site: Site): ClassValue[] {
    const matching = namesOf(element)
      .flatMap((name) => this.#selecting(name).items)
      .filter(({ text }) => this.#flow.local(parseSelector, text, () => parseSelector(text))(element));
    const rivals = groupBy(matching, ({ owner, text }) => `${this.kindOf(owner)} ${text}`);
    const found = new Set(
      [...rivals.values()].flatMap((group) =>
        this.#meant(
          group.map(({ owner }) => owner),
          site,
        ),
      ),
    );
    for (const each of found) for (const other of this.#listed(each, 'hostDirectives')) found.add(other);
    return [...found];
  }

  pipes(name: string, site: Site): ClassValue[] {
    return this.#meant(this.#pipesNamed(name).items, site);
  }

  /** The class, then the declared ones that it extends. */
  lineage(owner: ClassValue): ClassValue[] {
    return this.#declared(this.#flow.read.lineage(owner));
  }

  kindOf(owner: ClassValue): string | undefined {
    return this.#declarationsOf(owner).items.at(-1)?.kind;
  }

  /** Lists count as their elements. */
  option(owner: ClassValue, name: string): Value[] {
    const { read } = this.#flow;
    const options = this.#declarationsOf(owner).items.at(-1)?.options;
    return read.elements(read.values(options).flatMap((it) => read.field(it, name)));
  }

  #declare(owner: ClassValue, declaration: Declaration): void {
    const flow = this.#flow;
    const option = (name: string): Cell => flow.option(declaration.options, name);
    this.#declarationsOf(owner).add(declaration);
    this.#ownersOf(fileOf(owner)).add(owner);
    if (declaration.kind === 'Pipe')
      return flow.watchTexts(option('name'), (name) => this.#pipesNamed(name).add(owner));
    if (declaration.kind === 'NgModule') return;
    flow.watchTexts(option('selector'), (text) => {
      for (const name of distinct(namesIn(text))) this.#selecting(name).add({ owner, text });
    });
    if (declaration.kind === 'Component')
      flow.watchTexts(option('templateUrl'), (url) => this.#ownersOf(posix.join(fileOf(owner), '..', url)).add(owner));
  }

  #declarationsOf(owner: ClassValue): SharedList<Declaration> {
    return this.#flow.shared('angular/declaration', owner);
  }

  #selecting(name: string): SharedList<{ owner: ClassValue; text: string }> {
    return this.#flow.shared('angular/selector', name);
  }

  #pipesNamed(name: string): SharedList<ClassValue> {
    return this.#flow.shared('angular/pipe', name);
  }

  /** The classes that are written in a file, or have it as their template. */
  #ownersOf(path: string): SharedList<ClassValue> {
    return this.#flow.shared('angular/owner', path);
  }

  #modulesOf(declared: ClassValue): SharedList<ClassValue> {
    return this.#flow.shared('angular/module', declared);
  }

  /** Those that the template's component or its module imports. Where that is not known, the nearest. */
  #meant(rivals: readonly ClassValue[], site: Site): ClassValue[] {
    if (rivals.length === 0) return [];
    const { path } = site.frame.fn.unit;
    const scope = this.#flow.local('angular/scope', path, () => this.#scopeOf(path));
    if (scope) return rivals.filter((it) => scope.has(it));
    const steps = path.split('/');
    const shared = (it: ClassValue): number =>
      [...fileOf(it).split('/'), ''].findIndex((step, at) => step !== steps[at]);
    const most = Math.max(...rivals.map(shared));
    return rivals.filter((it) => shared(it) === most);
  }

  /** What the templates in a file may use. */
  #scopeOf(path: string): Set<ClassValue> | undefined {
    const owners = this.#ownersOf(path).items;
    const modules = distinct(owners.flatMap((it) => this.#modulesOf(it).items));
    if (modules.length === 0 && owners.every((it) => this.option(it, 'imports').length === 0)) return undefined;
    const imported = [...owners, ...modules].flatMap((it) => [
      ...this.#listed(it, 'declarations'),
      ...this.#listed(it, 'imports'),
    ]);
    const scope = new Set([...owners, ...imported]);
    for (const each of scope)
      if (this.kindOf(each) === 'NgModule') for (const exported of this.#listed(each, 'exports')) scope.add(exported);
    return scope;
  }

  /** An entry may wrap its class, as `{ directive }` and the result of `forRoot()` do. */
  #listed(owner: ClassValue, option: string): ClassValue[] {
    const { read } = this.#flow;
    const unwrap = (it: Value): Value[] =>
      it.kind === 'object' ? [...read.field(it, 'directive'), ...read.field(it, 'ngModule')] : [it];
    return this.#declared(this.option(owner, option).flatMap(unwrap));
  }

  #declared(values: readonly Value[]): ClassValue[] {
    return values.flatMap((value) => (value.kind === 'class' && !this.#declarationsOf(value).isEmpty ? value : []));
  }
}

function fileOf(owner: ClassValue): string {
  return owner.construct.fn.unit.path;
}
