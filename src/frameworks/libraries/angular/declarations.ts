// The project's components, directives and pipes, and which of them a template means.
import { posix } from 'node:path';
import type { Cell, ClassValue, FlowBuilder, Site, Value } from '../../../flow/api.ts';
import { groupBy } from '../../../model/collections.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { type Element, parseSelector, type Selector } from './selectors.ts';

export interface Declaration {
  owner: ClassValue;
  /** The decorator's name. */
  kind: string;
  options: Cell | undefined;
}

export class Declarations {
  readonly #flow: FlowBuilder;
  readonly #all = new Map<ClassValue, Declaration>();
  readonly #selectors = new Map<string, Selector>();
  readonly #scopes = new Map<string, Set<Declaration> | undefined>();
  readonly #templates = new Map<Declaration, string[]>();
  readonly #texts = new Map<Declaration, string>();

  constructor(feedback: Feedback) {
    const flow = (this.#flow = feedback.flow);
    for (const kind of ['Component', 'Directive', 'Pipe', 'NgModule']) {
      feedback.onDecorator('angular', `<@angular/core>.${kind}`, ({ applied, record }) => {
        if (!applied || applied.frame.fn.unit.isTest) return;
        flow.watch(flow.variable(applied.frame, applied.target.class), (owner) => {
          if (owner.kind !== 'class') return;
          const declaration = { owner, kind, options: record.args.cells[0] };
          this.#all.set(owner, declaration);
          flow.watchTexts(flow.option(declaration.options, kind === 'Pipe' ? 'name' : 'selector'), (text) => {
            this.#texts.set(declaration, text);
            if (kind !== 'Pipe') this.#selectors.set(text, parseSelector(text));
          });
        });
      });
    }
  }

  /** With the directives that they put on their host. */
  onElement(element: Element, site: Site): Declaration[] {
    const matching = [...this.#texts].filter(
      ([{ kind }, text]) => kind !== 'Pipe' && this.#selectors.get(text)?.(element),
    );
    const rivals = groupBy(matching, ([{ kind }, text]) => `${kind} ${text}`);
    const found = new Set(
      [...rivals.values()].flatMap((group) =>
        this.#meant(
          group.map(([it]) => it),
          site,
        ),
      ),
    );
    for (const each of found) for (const other of this.#listed(each, 'hostDirectives')) found.add(other);
    return [...found];
  }

  pipes(name: string, site: Site): Declaration[] {
    const named = [...this.#texts].flatMap(([it, text]) => (it.kind === 'Pipe' && text === name ? it : []));
    return this.#meant(named, site);
  }

  /** Its own, then those of the classes that it extends. */
  lineage({ owner }: Declaration): Declaration[] {
    return this.#declared(this.#flow.read.lineage(owner));
  }

  /** Lists count as their elements. */
  option({ options }: Declaration, name: string): Value[] {
    const { read } = this.#flow;
    return read.elements(read.values(options).flatMap((it) => read.field(it, name)));
  }

  /** Those that the template's component or its module imports. Where that is not known, the nearest. */
  #meant(rivals: Declaration[], site: Site): Declaration[] {
    const { path } = site.frame.fn.unit;
    if (!this.#scopes.has(path)) this.#scopes.set(path, this.#scopeOf(path));
    const scope = this.#scopes.get(path);
    if (scope) return rivals.filter((it) => scope.has(it));
    const steps = path.split('/');
    const shared = (it: Declaration): number =>
      [...fileOf(it).split('/'), ''].findIndex((step, at) => step !== steps[at]);
    const most = Math.max(...rivals.map(shared));
    return rivals.filter((it) => shared(it) === most);
  }

  /** What the templates in a file may use. */
  #scopeOf(path: string): Set<Declaration> | undefined {
    const all = [...this.#all.values()];
    const owners = all.filter((it) => fileOf(it) === path || this.#templatesOf(it).includes(path));
    const modules = all.filter(
      (it) => it.kind === 'NgModule' && this.#listed(it, 'declarations').some((other) => owners.includes(other)),
    );
    if (modules.length === 0 && owners.every((it) => this.option(it, 'imports').length === 0)) return undefined;
    const imported = [...owners, ...modules].flatMap((it) => [
      ...this.#listed(it, 'declarations'),
      ...this.#listed(it, 'imports'),
    ]);
    const scope = new Set([...owners, ...imported]);
    for (const each of scope) for (const exported of this.#listed(each, 'exports')) scope.add(exported);
    return scope;
  }

  /** Every template asks every component, so an answer is kept once there is one. */
  #templatesOf(declaration: Declaration): string[] {
    let paths = this.#templates.get(declaration);
    if (paths?.length) return paths;
    const urls = declaration.kind === 'Component' ? this.#flow.read.texts(this.option(declaration, 'templateUrl')) : [];
    this.#templates.set(declaration, (paths = urls.map((url) => posix.join(fileOf(declaration), '..', url))));
    return paths;
  }

  /** An entry may wrap its class, as `{ directive }` and the result of `forRoot()` do. */
  #listed(declaration: Declaration, option: string): Declaration[] {
    const { read } = this.#flow;
    const unwrap = (it: Value): Value[] =>
      it.kind === 'object' ? [...read.field(it, 'directive'), ...read.field(it, 'ngModule')] : [it];
    return this.#declared(this.option(declaration, option).flatMap(unwrap));
  }

  #declared(values: readonly Value[]): Declaration[] {
    return values.flatMap((value) => (value.kind === 'class' && this.#all.get(value)) || []);
  }
}

function fileOf({ owner }: Declaration): string {
  return owner.construct.fn.unit.path;
}
