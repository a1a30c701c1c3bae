// Schemas, and the models that are compiled from them.
import { HOLE, libraryInstance } from '../../../flow/api.ts';
import type { Call, Cell, FlowBuilder, ObjectValue, Value } from '../../../flow/api.ts';
import type { Feedback } from '../../engine/feedback.ts';
import { hookField } from '../../families/tables/models.ts';
import type { Models } from '../../families/tables/models.ts';

/** What a schema gives to its models, and to their documents. */
interface Members {
  statics: ObjectValue;
  methods: ObjectValue;
}

/** The text of a regular expression is not followed. It is nearly always one that picks among these. */
const QUERY_EVENTS =
  'find findOne findOneAndUpdate findOneAndReplace findOneAndDelete updateOne updateMany deleteOne deleteMany';
const SAVE_HOOKS = ['pre validate', 'post validate', 'pre save', 'post save'];

export class Schemas {
  private readonly flow: FlowBuilder;
  private readonly models: Models;
  private readonly modelBase = libraryInstance('mongoose', 'Model');
  private readonly documentBase = libraryInstance('mongoose', 'Document');

  constructor(feedback: Feedback, models: Models) {
    const { flow } = feedback;
    this.flow = flow;
    this.models = models;
    const on = feedback.onCall.bind(feedback, 'mongoose');
    const onSchema = (methods: string, run: (call: Call, members: Members) => void): void =>
      on(`$schema.{${methods}}`, (call) => this.watchSchemas(call.site.subject, (members) => run(call, members)));
    on(['$mongoose.Schema', '<@nestjs/mongoose>.SchemaFactory.createForClass'], (call) => this.declare(call));
    on(['$mongoose.model', '$connection.model', '$model.{model,discriminator}', '$document.{model,$model}'], (call) =>
      flow.connect(this.compile(call.args.cells[0], call.args.cells[1]), call.result),
    );
    on('<@nestjs/mongoose>.MongooseModule.{forFeature,forFeatureAsync}', (call) => this.register(call));
    feedback.onDecorator('mongoose', '<@nestjs/mongoose>.InjectModel', (at) =>
      feedback.flows.write(at, { start: { kind: 'decorated' }, steps: [] }, this.compile(at.record.args.cells[0])),
    );
    onSchema('static', (call, { statics }) => this.addMember(call, statics));
    onSchema('method', (call, { methods }) => this.addMember(call, methods));
    onSchema('loadClass', (call, members) => this.loadClass(call, members));
    onSchema('pre,post', ({ site, args }, { statics }) => {
      const add = (event: string): void => models.addHook(statics, `${site.fact.name} ${event}`, args.cells.at(-1));
      if (args.cells[0]) flow.watchTexts(this.withElements(args.cells[0]), add);
      else QUERY_EVENTS.split(' ').forEach(add);
    });
    on('$schema.plugin', ({ site, args }) => flow.link(site, args.cells[0], [site.subject, args.cells[1]], 'plugin'));
    on('$schema.{pre,post,static,method,plugin,index,set,add,clone}', ({ site, result }) =>
      flow.watch(site.subject, (value) => void (this.membersOf(value) && flow.add(result, value))),
    );
    models.onAdd = (model) => {
      const collection = models.alias(flow.object(), model);
      flow.inherit(collection, libraryInstance('mongoose', 'Collection'));
      if (model.value.kind === 'native')
        for (const holder of [model.value, model.row]) flow.add(flow.defined(holder, 'collection'), collection);
    };
  }

  private declare({ args, result }: Call): void {
    const { flow } = this;
    const [schema, members] = [flow.object(), { statics: flow.object(), methods: flow.object() }];
    for (const name of ['statics', 'methods'] as const) {
      const cell = flow.writable(schema, name);
      flow.add(cell, members[name]);
      flow.connect(flow.option(args.cells[1], name), cell);
      // The project may assign a whole object of its own.
      flow.watch(cell, (given) => void (given.kind === 'object' && flow.inherit(members[name], given)));
    }
    flow.connect(args.cells[0], flow.defined(schema, 'obj'));
    flow.connect(args.cells[1], flow.defined(schema, 'options'));
    flow.watch(args.cells[0], (fields) => {
      if (fields.kind === 'object')
        for (const name of flow.read.fieldNames(fields)) this.embed(members, name, flow.field(fields, name));
    });
    flow.shared(this, schema).add(members);
    flow.add(result, schema);
  }

  /** A subdocument has its schema's methods, and is saved with its parent. */
  private embed(parent: Members, name: string, definition: Cell): void {
    const { flow } = this;
    const types = this.withElements(definition);
    flow.connect(this.withElements(flow.option(types, 'type')), types);
    this.watchSchemas(types, ({ statics, methods }) => {
      for (const event of SAVE_HOOKS) this.models.addHook(parent.statics, event, flow.field(statics, hookField(event)));
      for (const value of [methods, flow.list(flow.constant(methods))])
        flow.add(flow.writable(parent.methods, name), value);
    });
  }

  /** The models of these names. Without a schema it is a look-up, which may come before the definition. */
  private compile(names: Cell | undefined, schemas?: Cell): Cell {
    const { flow } = this;
    const compiled = flow.cell();
    flow.watchTexts(names, (name) => {
      if (name === HOLE) return;
      const model = this.models.named(name, this.modelBase, this.documentBase);
      flow.add(compiled, model.value);
      this.watchSchemas(schemas, ({ statics, methods }) => {
        flow.inherit(model.value, statics);
        flow.inherit(model.row, methods);
      });
    });
    return compiled;
  }

  private register(call: Call): void {
    const { flow } = this;
    flow.watch(this.withElements(call.args.cells[0]), (definition) => {
      if (definition.kind !== 'object') return;
      const schemas = flow.results(flow.field(definition, 'useFactory'));
      flow.connect(flow.field(definition, 'schema'), schemas);
      this.compile(flow.field(definition, 'name'), schemas);
    });
  }

  private addMember({ args }: Call, owner: ObjectValue): void {
    const { flow } = this;
    flow.watch(args.cells[0], (first) => {
      if (first.kind === 'string') flow.connect(args.cells[1], flow.writable(owner, first.text));
      else if (first.kind === 'object') flow.inherit(owner, first);
    });
  }

  private loadClass({ args }: Call, { statics, methods }: Members): void {
    this.flow.watch(args.cells[0], (loaded) => {
      if (loaded.kind !== 'class') return;
      this.flow.inherit(statics, loaded);
      this.flow.inherit(methods, loaded.prototype);
    });
  }

  private withElements(cell: Cell | undefined): Cell {
    const { flow } = this;
    const all = flow.cell();
    flow.watch(cell, (value) => {
      if (value.kind === 'object' && value.shape === 'array') flow.connect(flow.elements(value), all);
      else flow.add(all, value);
    });
    return all;
  }

  private membersOf(value: Value): Members | undefined {
    return value.kind === 'object' ? this.flow.shared<Members>(this, value).items[0] : undefined;
  }

  private watchSchemas(cell: Cell | undefined, visit: (members: Members) => void): void {
    this.flow.watch(cell, (value) => {
      const members = this.membersOf(value);
      if (members) visit(members);
    });
  }
}
