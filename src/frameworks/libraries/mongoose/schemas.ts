// Schemas, and the models that are compiled from them.
import type { Call } from '../../../flow/core/frames.ts';
import type { Cell } from '../../../flow/core/propagation.ts';
import type { Solver } from '../../../flow/core/solver.ts';
import { ObjectValue } from '../../../flow/core/values.ts';
import type { Thing } from '../../../flow/core/values.ts';
import { addParent, every, field, watchThings, writable } from '../../../flow/rules/heap.ts';
import { invokeAll } from '../../../flow/rules/invoke.ts';
import { HOLE } from '../../../flow/rules/strings.ts';
import { exportOf, optionOf, watchTexts } from '../../families/tables/models.ts';
import type { Model, Models } from '../../families/tables/models.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { Injector } from '../../families/injection/injector.ts';

/** What a schema gives to its models, and to their documents. */
interface Members {
  statics: ObjectValue;
  methods: ObjectValue;
}

export class Schemas {
  private readonly s: Solver;
  private readonly models: Models;
  private readonly schemas = new Map<Thing, Members>();
  private readonly byName = new Map<string, Model>();
  private readonly modelBase = exportOf('mongoose', 'Model', 'prototype');
  private readonly documentBase = exportOf('mongoose', 'Document', 'prototype');

  constructor(s: Solver, models: Models) {
    this.s = s;
    this.models = models;
  }

  listen(feedback: Feedback): void {
    const { s } = this;
    const on = (paths: string | string[], run: (call: Call) => void): void => feedback.onCall('mongoose', paths, run);
    const onSchema = (methods: string, run: (call: Call, members: Members) => void): void =>
      on(`$schema.{${methods}}`, (call) => this.watchSchemas(call.site.subject, (members) => run(call, members)));
    on(['$mongoose.Schema', '<@nestjs/mongoose>.SchemaFactory.createForClass'], (call) => this.declare(call));
    on(['$mongoose.model', '$connection.model', '$model.{model,discriminator}', '$document.{model,$model}'], (call) =>
      s.net.connect(this.compile(call.args.cells[0], call.args.cells[1]), call.result),
    );
    on('<@nestjs/mongoose>.MongooseModule.{forFeature,forFeatureAsync}', (call) => this.register(call));
    feedback.onCall('mongoose', '<@nestjs/mongoose>.InjectModel()', ({ site }, _, { call }) => {
      if (site.fact.decorates)
        new Injector(s).inject(site.frame, site.fact.decorates, this.compile(call?.args.cells[0]));
    });
    onSchema('static', (call, { statics }) => this.addMember(call, statics));
    onSchema('method', (call, { methods }) => this.addMember(call, methods));
    onSchema('loadClass', (call, members) => this.loadClass(call, members));
    onSchema('pre,post', ({ site, args }, { statics }) => {
      watchTexts(s, this.withElements(args.cells[0]), (event) =>
        this.models.addHook(statics, `${site.fact.name} ${event}`, args.cells.at(-1)),
      );
    });
    on('$schema.plugin', (call) => {
      const args = { cells: [call.site.subject, call.args.cells[1]] };
      invokeAll(s, call.args.cells[0], {
        ...call,
        kind: 'link',
        via: 'plugin',
        args,
        receiver: undefined,
        result: undefined,
      });
    });
    on('$schema.{pre,post,static,method,plugin,index,set,add,clone}', ({ site, result }) =>
      watchThings(s, site.subject, (thing) => void (this.schemas.has(thing) && s.net.add(result, thing))),
    );
  }

  private declare({ args, result }: Call): void {
    const { s } = this;
    const schema = new ObjectValue('object');
    const members = { statics: new ObjectValue('object'), methods: new ObjectValue('object') };
    for (const name of ['statics', 'methods'] as const) {
      const cell = writable(s, schema, name);
      s.net.add(cell, members[name]);
      s.net.connect(optionOf(s, args.cells[1], name), cell);
      // The project may assign a whole object of its own.
      s.net.watch(cell, (given) => void (given.kind === 'object' && addParent(s, members[name], given)));
    }
    this.schemas.set(schema, members);
    s.net.add(result, schema);
  }

  /** The models of these names. Without a schema it is a look-up, which may come before the definition. */
  private compile(names: Cell | undefined, schemas?: Cell): Cell {
    const { s } = this;
    const compiled = s.net.cell();
    watchTexts(s, names, (name) => {
      if (name === HOLE) return;
      const model = this.byName.get(name) ?? this.models.synthesise(name, this.modelBase, this.documentBase);
      this.byName.set(name, model);
      s.net.add(compiled, model.value);
      this.watchSchemas(schemas, ({ statics, methods }) => {
        addParent(s, model.value, statics);
        addParent(s, model.row, methods);
      });
    });
    return compiled;
  }

  private register(call: Call): void {
    const { s } = this;
    watchThings(s, this.withElements(call.args.cells[0]), (definition) => {
      if (definition.kind !== 'object') return;
      const schemas = s.net.cell();
      s.net.connect(field(s, definition, 'schema'), schemas);
      s.net.connect(new Injector(s).resultsOf(field(s, definition, 'useFactory')), schemas);
      this.compile(field(s, definition, 'name'), schemas);
    });
  }

  private addMember({ args }: Call, owner: ObjectValue): void {
    const { s } = this;
    s.net.watch(args.cells[0], (first) => {
      if (first.kind === 'string') s.net.connect(args.cells[1], writable(s, owner, first.text));
      else if (first.kind === 'object') addParent(s, owner, first);
    });
  }

  private loadClass({ args }: Call, { statics, methods }: Members): void {
    this.s.net.watch(args.cells[0], (loaded) => {
      if (loaded.kind !== 'class') return;
      addParent(this.s, statics, loaded);
      addParent(this.s, methods, loaded.prototype);
    });
  }

  private withElements(cell: Cell | undefined): Cell {
    const { s } = this;
    const all = s.net.cell();
    s.net.watch(cell, (value) => {
      if (value.kind === 'object' && value.shape === 'array') s.net.connect(every(s, value), all);
      else s.net.add(all, value);
    });
    return all;
  }

  private watchSchemas(cell: Cell | undefined, visit: (members: Members) => void): void {
    watchThings(this.s, cell, (thing) => {
      const members = this.schemas.get(thing);
      if (members) visit(members);
    });
  }
}
