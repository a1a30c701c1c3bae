/** Files that between them hold every kind of node that the parser makes, and code that it has to recover from. */
export const EVERY_SYNTAX = {
  'modules.ts': `/// <reference path="./types.d.ts" />
    /// <reference types="node" />
    /// <reference lib="dom" />
    import main, { a, type b, c as d } from './a' with { type: 'json' };
    import type * as types from './a';
    import defer * as later from './a';
    import old = require('./a');
    import alias = Space.Inner;
    export { a as e, type b };
    export * as all from './a';
    export type * from './a';
    export default import.meta.url;
    export namespace Space.Inner { export const enum Level { Low, High = 2 } }
    await import('./a');`,
  'types.d.ts': `export as namespace Shapes;
    export = Shape;
    declare global { interface Window {} }
    declare module 'short';
    interface Shape<in out T extends object = {}, const U = never> extends Base<T>, Other {
      readonly size?: number;
      area?<V>(this: this, ...rest: V[]): void;
      (): unknown;
      new (): symbol;
      [key: string]: any;
      get side(): bigint;
    }
    type Functions = ((x: unknown) => x is string) | (abstract new () => undefined) | (<T>(x: T) => asserts x);
    type Tuples = [a: boolean, b?: null, ...c: 1n[]] & [string?, ...(-1)[]] & readonly true[];
    type Inferred<T> = T extends (infer U extends string)[] ? keyof typeof Shape<U> : T['length'];
    type Mapped<T> = { -readonly [K in keyof T as \`get\${K & string}-\${number}\`]+?: unique symbol };
    type Imported = typeof import('./a', { with: { type: 'json' } }).b<string>;
    type Upper<S extends string> = intrinsic;`,
  'code.ts': `@sealed() export abstract class Box<T> extends Base<T> implements Shape {
      static #count = 0;
      declare readonly label: string;
      private accessor value!: T;
      static { Box.#count++; };
      constructor(@inject protected item?: T, public other = 1) { super(); new.target; }
      abstract open(): void;
      override async *[Symbol.asyncIterator]() { yield; yield* this.items; for await (const item of this); }
      get size() { return #count in this; }
      set size(value) {}
    }
    /** A doc comment, with a {@link Box}. */
    function everything({ a, b: [, c = 1, ...d], ...e }, ...rest) {
      var text = \`plain\`, tagged = tag<string>\`a\\n\${1}b\${2n}c\`, pattern = /a+/gu;
      let object = { a, b: 0x10, [c]: null, ...e, method() {} }, list = [true, , false, ...d];
      using resource = new Box<string>(<string>a, a as string, a satisfies string, a!, everything<number>);
      outer: for (let i = 0; i < 1; i++) { if (!a) continue outer; else break; }
      for (const key in object) do debugger; while (a?.b?.[c]?.());
      for (const item of list) while (-a + +b * ~c ** --d) with (object);
      switch (typeof a) { case 'a': default: delete a.b, void 0; }
      try { throw a ? class {} : function* named() {}; } catch (error) {} finally {}
      ({ a = 1 } = { a: async (x) => await x });
      a ??= b ||= c &&= (a ?? b) || (a && a instanceof Box);
      return 'caf\u00e9 \u{1f600} \\ud800' + \u00e9t\u00e9;
    }`,
  'view.tsx': `export const view = <><a.b<string> xlink:href="x" hidden id={1} {...props}>text {...items} {}</a.b>
      <br /></>;`,
  'documented.js': `/** @import { Shape } from './types' */
    /**
     * @typedef {Object} Options
     * @property {?string} name
     * @property {!number} [size]
     */
    /** @callback Done
     * @param {*} error */
    /** @template T
     * @param {T=} first
     * @param {...Options} rest
     * @returns {T} */
    function run(first, ...rest) { return /** @type {T} */ (first); }
    module.exports = { run };`,
  'broken.ts': 'class { x( }\nconst = ;\nif (a\n@lonely\nlet b = @alone 1;\nfoo(1,,`open${',
  'decorated.ts': '@lonely;\nlet b = @alone 1;',
  'line-ends.ts': '\ufeffconst a = 1;\r\nconst b = 2;\rconst c = 3;\u2028const d = 4;\n',
  'empty.ts': '',
};
