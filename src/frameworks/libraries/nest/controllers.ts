// The routes of controllers.
import type { Frame } from '../../../flow/core/frames.ts';
import type { ClassValue, Value } from '../../../flow/core/values.ts';
import { HOLE } from '../../../flow/rules/strings.ts';
import { NONE } from '../../../model/flow-facts.ts';
import type { Recognition } from '../../engine/recognition.ts';
import { expandPath, httpMethod, isWebhook, joinPaths } from '../../families/routing/labels.ts';
import type { Annotation, Annotations } from './annotations.ts';
import { findApplications, listed } from './applications.ts';
import type { Application } from './applications.ts';
import { Enhancers } from './enhancers.ts';
import { fullPaths } from './paths.ts';
import { argumentsOf, cellOf, fieldOf, frameOfMethod, listOf, textsOf } from './values.ts';

const RULE = 'nestjs/controllers';

export function addControllers(cx: Recognition, annotations: Annotations, classes: ClassValue[]): void {
  const applications = findApplications(cx.solver, annotations);
  const served = new Map(applications.map((each) => [each, new Set(listed(each, 'controllers'))]));
  const controllers = classes.filter((owner) => annotations.onClass(owner, 'Controller').length > 0);
  const lists = [...served.values()];
  const strays = controllers.filter((owner) => !lists.some((list) => list.has(owner)));
  const imported = lists.some(({ size }) => size > 0) ? importedFiles(cx) : undefined;
  for (const owner of strays) {
    // A module may be built in a way that is not followed. But a base class serves nothing, nor a file that none imports.
    const { path } = owner.construct.fn.unit;
    if (owner.subtypes.length === 0 && imported?.has(path) !== false)
      served.get(nearest(applications, path))?.add(owner);
  }
  for (const [application, list] of served) {
    const router = new Router(cx, annotations, application);
    for (const owner of controllers) if (list.has(owner)) router.addController(owner);
  }
}

function importedFiles({ solver }: Recognition): Set<string> {
  const imports = [...solver.program.units.values()].flatMap(({ isTest, facts }) => (isTest ? [] : facts.imports));
  return new Set(imports.flatMap(({ target }) => (target.kind === 'file' ? target.file : [])));
}

function nearest(applications: Application[], path: string): Application {
  const folders = path.split('/');
  const shared = ({ file }: Application): number => file.split('/').findIndex((name, i) => name !== folders[i]);
  return applications.reduce((best, next) => (shared(next) > shared(best) ? next : best));
}

class Router {
  private readonly cx: Recognition;
  private readonly annotations: Annotations;
  private readonly application: Application;
  private readonly enhancers: Enhancers;

  constructor(cx: Recognition, annotations: Annotations, application: Application) {
    this.cx = cx;
    this.annotations = annotations;
    this.application = application;
    this.enhancers = new Enhancers(cx, annotations, application);
  }

  addController(owner: ClassValue): void {
    for (const [member, annotation] of this.annotations.onMethods(owner)) {
      const isVerb = annotation.package === '@nestjs/common' && annotation.target.parameter === undefined;
      const method = isVerb ? httpMethod(annotation.name === 'Sse' ? 'GET' : annotation.name) : undefined;
      const handler = method && frameOfMethod(owner, member);
      if (!method || !handler) continue;
      this.addRoutes(owner, member, method, annotation, handler);
      this.addResponse(handler, annotation, this.annotations.onMethod(owner, member));
    }
  }

  private addRoutes(owner: ClassValue, member: string, method: string, verb: Annotation, handler: Frame): void {
    const [controller] = this.annotations.onClass(owner, 'Controller');
    const base = this.modulePath(owner);
    const paths = pathsOf(controller).flatMap((prefix) => pathsOf(verb).map((path) => joinPaths(base, prefix, path)));
    const versions = this.versionsOf(owner, member, controller);
    for (const route of paths.map((path) => ({ method, path }))) {
      for (const fullPath of fullPaths(this.application, route, versions).flatMap(expandPath)) {
        this.cx.addEntry({
          ...this.enhancers.before({ owner, member, route, fullPath }),
          frame: verb.site.frame,
          line: verb.site.fact.line,
          category: isWebhook(method, fullPath) ? 'webhook_receiver' : 'http_route',
          label: `${method} ${fullPath}`,
          trigger: `HTTP ${method}`,
          handler: { symbol: handler.fn.id, frames: [handler] },
          rule: RULE,
        });
      }
    }
  }

  private modulePath(owner: ClassValue): string {
    const { modules, modulePaths } = this.application;
    const found = [...modulePaths].find(([module]) =>
      fieldOf(modules.get(module) ?? [], 'controllers').includes(owner),
    );
    return found?.[1] ?? '';
  }

  private versionsOf(owner: ClassValue, member: string, controller: Annotation | undefined): Value[] {
    const onMethod = this.annotations.onMethod(owner, member).filter(({ name }) => name === 'Version');
    const own = onMethod.flatMap(({ call }) => argumentsOf(call));
    return own.length > 0 || !controller ? own : fieldOf(argumentsOf(controller.call), 'version');
  }

  /** Nest sends what a handler returns, unless the handler takes the platform's response, whose rules then apply. */
  private addResponse(frame: Frame, verb: Annotation, annotations: Annotation[]): void {
    const respondsItself = annotations.some(
      ({ name, call, target }) =>
        (name === 'Res' || name === 'Response') && call.args.cells.length === 0 && (target.type ?? NONE) !== NONE,
    );
    const effect = {
      category: 'http_response',
      target: '',
      operation: 'return',
      callee: 'return',
      rule: RULE,
    } as const;
    const line = frame.fn.unit.facts.symbols[frame.fn.facts.symbol]?.endLine ?? verb.site.fact.line;
    if (!respondsItself) this.cx.addEffect({ frame, line }, effect);
  }
}

function pathsOf(annotation: Annotation | undefined): string[] {
  const cell = annotation?.call.args.cells[0];
  const values = listOf(cell);
  const texts = textsOf([...values, ...fieldOf(values, 'path')]);
  if (texts.length > 0) return texts;
  const isUnknown = values.some((value) => value.kind === 'library' || cellOf(value, 'path'));
  return [isUnknown ? HOLE : ''];
}
