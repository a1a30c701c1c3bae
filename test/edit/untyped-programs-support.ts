// Small programs, each with an edit that is refused or has to keep what the program prints.
import type { EditOperation } from '../../src/model/edits.ts';

export interface Program {
  edit: EditOperation;
  reason?: string;
  files: Record<string, string>;
}

export const REFUSED: Program[] = [
  {
    edit: { op: 'signature', symbol: 'P0', parameters: ['b', 'a'] },
    reason: 'this "constructor" may be it',
    files: {
      'case0/main.mjs': `class P0 { constructor(a, b) { this.v = a - b; } }
const clone = (o) => new o.constructor(5, 1);
console.log(clone(new P0(3, 1)).v);
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'P1', parameters: ['b', 'a'] },
    reason: 'this "constructor" may be it',
    files: {
      'case1/main.cjs': `function P1(a, b) { this.v = a - b; }
P1.prototype.copy1 = function () { return new this.constructor(5, 1); };
console.log(new P1(3, 1).copy1().v);
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'P2', parameters: ['b', 'a'] },
    reason: 'this "constructor" may be it',
    files: {
      'case2/main.mjs': `class P2 { constructor(a, b) { this.v = a - b; } copy2() { const { constructor: C } = this; return new C(5, 1); } }
console.log(new P2(3, 1).copy2().v);
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f6', parameters: ['a', 'b'] },
    reason: 'counts its parameters',
    files: {
      'case6/main.mjs': `function f6(a, b, c) { return a + b; }
const cur6 = (fn, ...got) => got.length >= fn.length ? fn(...got) : (x) => cur6(fn, ...got, x);
console.log(cur6(f6)(1)(2)(3));
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f7', parameters: ['b', 'a'] },
    reason: 'is passed to once',
    files: {
      'case7/main.mjs': `function once(fn) { let r; return (x) => (r ??= fn(x, 10)); }
function f7(a, b) { return a - b; }
const g7 = once(f7);
console.log(g7(1));
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f13', parameters: ['b', 'a'] },
    reason: 'may list the values',
    files: {
      'case13/main.mjs': `function f13(a, b) { return a - b; }
const table13 = { f13 };
const get13 = () => table13;
function all13() { const t = [get13()]; return t.flatMap(Object.values); }
console.log(all13().map((g) => g(5, 1)));
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f23', parameters: ['a', 'b', 'c=1'] },
    reason: 'has its length read',
    files: {
      'case23/main.mjs': `function f23(a, b) { return a - b; }
const { length } = f23;
console.log(length, f23(2, 1));
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'g31.before' },
    reason: 'may have changed since the declaration',
    files: {
      'case31/main.cjs': `const s = require('./l.cjs');
function g31() {
  const before = s.n31;
  s.bump31();
  return before;
}
console.log(g31());
`,
      'case31/l.cjs': `exports.n31 = 0;
exports.bump31 = () => ++exports.n31;
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'g33.before' },
    reason: 'may have changed since the declaration',
    files: {
      'case33/main.cjs': `globalThis.total33 = 0;
function g33() {
  const before = total33;
  total33++;
  return before;
}
console.log(g33());
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'g34.before' },
    reason: 'may have changed since the declaration',
    files: {
      'case34/main.mjs': `function g34(list) {
  const before = \`\${list}\`;
  list.push(2);
  return before;
}
console.log(g34([1]));
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'g36.v' },
    reason: 'computed once, with effects',
    files: {
      'case36/main.mjs': `class C36 { n = 0; get nx36() { return ++this.n; } }
function g36(c) {
  const v = c.nx36;
  return v + v;
}
console.log(g36(new C36()));
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'g41.v' },
    reason: 'inside this "try"',
    files: {
      'case41/main.mjs': `function g41(o) {
  const v = o.a.b;
  try { return v; } catch { return 'inner'; }
}
try { console.log(g41({})); } catch { console.log('outer'); }
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'B42.m42' },
    reason: 'this call may also run',
    files: {
      'case42/main.mjs': `class B42 { m42() { return 1; } go42() { return this.m42(); } }
const M42 = (X) => class extends X { m42() { return 2; } };
console.log(new (M42(B42))().go42());
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'B43.m43' },
    reason: 'this call may also run',
    files: {
      'case43/main.mjs': `class B43 { constructor(o) { Object.assign(this, o); } m43() { return 1; } go43() { return this.m43(); } }
console.log(new B43({ m43: () => 2 }).go43());
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'base45.m45' },
    reason: 'this call may also run',
    files: {
      'case45/main.mjs': `const base45 = { m45() { return 1; }, go45() { return this.m45(); } };
const kid = { ...base45, m45() { return 2; } };
console.log(kid.go45());
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'g49.was' },
    reason: 'before it is given its value',
    files: {
      'case49/main.cjs': `function g49() {
  const was = late;
  var late = 5;
  return [was, late];
}
console.log(g49());
`,
    },
  },
];

export const KEPT: Program[] = [
  {
    edit: { op: 'signature', symbol: 'f8', parameters: ['b', 'a'] },
    files: {
      'case8/main.mjs': `function f8(a, b) { return a - b; }
class C8 { n = 0; get nx8() { return ++this.n; } }
function g8(c) { return f8(c.nx8, c.nx8); }
console.log(g8(new C8()));
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f9', parameters: ['b', 'a'] },
    files: {
      'case9/main.mjs': `function f9(a, b) { return a - b; }
const o = { n: 0, get nx9() { return ++this.n; } };
console.log(f9(o['nx9'], o['nx9']));
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f24', parameters: ['b', 'a'] },
    files: {
      'case24/main.cjs': `const s = require('./l.cjs');
function f24(a, b) { return \`\${a} \${b}\`; }
console.log(f24(s.n24, s.bump24()));
`,
      'case24/l.cjs': `exports.n24 = 0;
exports.bump24 = () => ++exports.n24;
`,
    },
  },
  {
    edit: { op: 'signature', symbol: 'f27', parameters: ['b', 'a'] },
    files: {
      'case27/main.mjs': `function f27(a, b) { return \`\${a} \${b}\`; }
function g27(list) { return f27(\`\${list}\`, list.push(2)); }
console.log(g27([1]));
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'f37' },
    files: {
      'case37/main.mjs': `const o = { n: 0, get nx37() { return ++this.n; } };
function f37({ nx37 }) { return nx37; }
console.log(o.n + f37(o) + o.n);
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'f38' },
    files: {
      'case38/main.mjs': `function f38(s) { return new RegExp(s); }
function ok38(s) { try { f38(s); return true; } catch { return false; } }
console.log(ok38('('));
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'f40' },
    files: {
      'case40/main.mjs': `function f40(o) { return o.a.b; }
function ok40(s) { try { f40(s); return true; } catch { return false; } }
console.log(ok40({}));
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'f52' },
    files: {
      'case52/main.mjs': `async function f52(x) { if (x) return 1; await null; console.log('late'); return 2; }
async function g52(x) { const v = await f52(x); console.log('v', v); }
g52(1); console.log('sync');
`,
    },
  },
  {
    edit: { op: 'inline', symbol: 'f58' },
    files: {
      'case58/main.mjs': `const o = { m58(x) { return 'old' + x; } };
function f58() { o.m58 = (x) => 'new' + x; return 1; }
console.log(o.m58(f58()));
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case63/main.mjs', startLine: 3, endLine: 3, name: 'part63' },
    files: {
      'case63/main.mjs': `class A63 { n = 1;
  d63() {
    console.log(this.n);
  }
}
new A63().d63.call({ n: 2 });
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case64/main.mjs', startLine: 3, endLine: 3, name: 'part64' },
    files: {
      'case64/main.mjs': `class A64 { n = 1;
  d64() {
    console.log(this.n);
  }
}
const o = { n: 3, d64: new A64().d64 };
o.d64();
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case70/main.mjs', startLine: 3, endLine: 3, name: 'part70' },
    files: {
      'case70/main.mjs': `class A70 {
  static d70(x) {
    console.log(this?.name ?? x);
  }
}
[1].forEach(A70.d70);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case73/main.mjs', startLine: 3, endLine: 3, name: 'part73' },
    files: {
      'case73/main.mjs': `class A73 {
  d73() {
    console.log(this.n);
  }
}
const { d73 } = A73.prototype;
d73.call({ n: 4 });
`,
    },
  },
];
