// Small programs that notice where their lines run, each with an extraction.
import type { Program } from './untyped-programs-support.ts';

export const REFUSED_EXTRACTS: Program[] = [
  {
    edit: { op: 'extract', file: 'case135/main.mjs', startLine: 2, endLine: 2, name: 'part135' },
    reason: 'no longer be named',
    files: {
      'case135/main.mjs': `const run135 =
  () => 1;
console.log(run135.name);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case136/main.mjs', startLine: 2, endLine: 2, name: 'part136' },
    reason: 'no longer be named',
    files: {
      'case136/main.mjs': `const o = { Kind:
  class {},
};
console.log(o.Kind.name);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case142/main.mjs', startLine: 3, endLine: 3, name: 'part142' },
    reason: 'whole statements',
    files: {
      'case142/main.mjs': `const ns = { K: class {} };
console.log(new
  ns
  .K());
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case146/main.mjs', startLine: 6, endLine: 6, name: 'part146' },
    reason: 'could not reach',
    files: {
      'case146/main.mjs': `let n = 0;
function g146() {
  let k = 1;
  console.log(h());
  function h(a =
    k++
  ) { return a + k; }
}
g146();
`,
    },
  },
];

export const KEPT_EXTRACTS: Program[] = [
  {
    edit: { op: 'extract', file: 'case130/main.mjs', startLine: 3, endLine: 3, name: 'part130' },
    files: {
      'case130/main.mjs': `class A130 {
  static {
    A130.n = 1;
  }
}
console.log(A130.n);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case131/main.mjs', startLine: 4, endLine: 4, name: 'part131' },
    files: {
      'case131/main.mjs': `class A131 {
  static zero = A131.of131(0);
  static of131(x) {
    const a = new A131();
    return a;
  }
}
console.log(A131.zero);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case132/main.mjs', startLine: 4, endLine: 4, name: 'part132' },
    files: {
      'case132/main.mjs': `class B132 { constructor(f) { this.f = f; } }
class D132 extends B132 {
  constructor() {
    const f = () => this.n;
    super(f);
    this.n = 2;
  }
}
console.log(new D132().f());
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case133/main.mjs', startLine: 3, endLine: 6, name: 'part133' },
    files: {
      'case133/main.mjs': `function g133(a, b) {
  if (a)
  {
    if (b) return;
    console.log('in');
  }
  else console.log('else');
  console.log('end');
}
g133(1, 0); g133(0, 0);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case134/main.mjs', startLine: 2, endLine: 4, name: 'part134' },
    files: {
      'case134/main.mjs': `function g134(a) {
  if (a) {
    console.log('a')
  }
  [1, 2].forEach((x) => console.log(x))
}
g134(1)
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case137/main.mjs', startLine: 3, endLine: 3, name: 'part137' },
    files: {
      'case137/main.mjs': `class A137 { n = 1;
  t137() {
    console.log(this.n);
  }
}
for (const k of Object.getOwnPropertyNames(A137.prototype)) if (k !== 'constructor') new A137()[k]();
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case138/main.mjs', startLine: 2, endLine: 2, name: 'part138' },
    files: {
      'case138/main.mjs': `function job138(n) {
  const m = n * 2;
  return m;
}
console.log(new Function(\`return (\${job138})(2)\`)());
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case139/main.mjs', startLine: 2, endLine: 2, name: 'part139' },
    files: {
      'case139/main.mjs': `function job139(n) {
  const m = n * 2;
  return m;
}
console.log(new Function('return ' + job139.toString())()(2));
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case140/main.mjs', startLine: 3, endLine: 4, name: 'part140' },
    files: {
      'case140/main.mjs': `async function g140() {
  let job = false;
  await null;
  job = Promise.resolve(1);
  console.log(job);
}
await g140();
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case143/main.cjs', startLine: 2, endLine: 2, name: 'part143' },
    files: {
      'case143/main.cjs': `function g143(a) {
  const get = () => a;
  arguments[0] = 2;
  return get();
}
console.log(g143(1));
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case144/main.cjs', startLine: 4, endLine: 4, name: 'part144' },
    files: {
      'case144/main.cjs': `const o144 = { n: 1,
  m144(x) {
    'use strict';
    x.n = this.n;
  },
};
try { o144.m144(Object.freeze({})); console.log('quiet'); } catch { console.log('threw'); }
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case145/main.cjs', startLine: 2, endLine: 2, name: 'part145' },
    files: {
      'case145/main.cjs': `class A145 { m() {
  leaked = 1;
} }
try { new A145().m(); console.log('quiet'); } catch { console.log('threw'); }
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case152/main.mjs', startLine: 3, endLine: 3, name: 'part152' },
    files: {
      'case152/main.mjs': `class A152 {
  m152(x) {
    if (x > 1) console.log(this.n);
    console.log(x);
  }
}
[1].forEach(new A152().m152);
`,
    },
  },
  {
    edit: { op: 'extract', file: 'case153/main.mjs', startLine: 3, endLine: 3, name: 'part153' },
    files: {
      'case153/main.mjs': `class A153 {
  m153(x) {
    if (x > 1) console.log(this.n);
    console.log(x);
  }
}
const { m153 } = new A153(); m153(1);
`,
    },
  },
];
