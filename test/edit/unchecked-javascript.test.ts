import { expect, it } from 'vitest';
import { remove, rename, verdicts } from './operations-support.ts';

const manifest = { 'package.json': '{ "private": true, "type": "module" }' };
const commonJs = { 'package.json': '{ "private": true }' };
const move = (symbol: string, to = 'new.js') => ({ op: 'move' as const, symbol, to });
const moveFile = (file: string, to: string) => ({ op: 'move' as const, file, to });

async function expectAnswers(files: Record<string, string>, cases: [Parameters<typeof verdicts>[1], string][]) {
  const answers = await verdicts(files, ...cases.map(([edit]) => edit));
  expect(answers).toEqual(cases.map(([, answer]) => expect.stringContaining(answer)));
}

it('doubts a move of a symbol that changes what state it meets while the modules load', async () => {
  await expectAnswers(
    {
      ...manifest,
      'ids.js': 'let last = 0;\nexport const id = () => ++last;\nexport class Limits {\n  static most = 1;\n}\n',
      'ticket.js': "import { id } from './ids.js';\nexport const ticket = id();\n",
      'desk.js':
        "import { ticket } from './ticket.js';\nexport const show = () => ticket;\nexport const greet = () => 1;\n",
      'one.js': "import { greet } from './desk.js';\ngreet();\n",
      'raise.js': "import { Limits } from './ids.js';\nLimits.most = 5;\nexport const most = () => Limits.most;\n",
      'two.js': "import { most } from './raise.js';\nmost();\n",
      'patch.js': 'Array.prototype.top = () => 1;\nexport const peak = (list) => list.top();\n',
      'three.js': "import { peak } from './patch.js';\npeak([]);\n",
      'early.js': 'export const early = 1;\n',
      'setup.js': "process.env.MODE = 'dry';\n",
      'mode.js': 'export const mode = process.env.MODE;\nexport const fixed = 1;\nexport const rest = 2;\n',
      'four.js': `import { early } from './early.js';
import './setup.js';
import { fixed, mode, rest } from './mode.js';
console.log(early, fixed, mode, rest);
`,
      'count.cjs': 'let n = 0;\nfunction tick() {\n  return ++n;\n}\nmodule.exports = { tick, step: 1 };\n',
      'five.cjs': "delete require.cache[require.resolve('./count.cjs')];\nrequire('./count.cjs').tick();\n",
    },
    [
      [move('greet'), 'would no longer load ticket.js'],
      [move('raise.js::most'), 'would no longer load raise.js'],
      [move('peak'), 'would no longer load patch.js'],
      [move('mode.js::mode', 'early.js'), 'setup.js:1 this changes "process"'],
      [move('fixed', 'early.js'), 'accepted'],
      [move('tick', 'new.cjs'), 'five.cjs:1 this may load the old file afresh'],
    ],
  );
});

it('doubts a move or a deletion of a file that a computed path counts on', async () => {
  await expectAnswers(
    {
      ...commonJs,
      'main.js': "require('./label');\nrequire('./load');\nrequire('./hooks/before');\nrequire('./here.mjs');\n",
      'label.js': "module.exports = require('path').basename(__filename);\n",
      'load.js': 'module.exports = (name) => require(name);\n',
      'here.mjs': 'const { dirname } = import.meta;\nexport default dirname;\n',
      'start.js': "const { sep } = require('path');\nrun(__dirname + sep + 'label');\n",
      'hook.js': "module.exports = (folder) => require(path.resolve(folder, 'before.js'));\n",
      'hooks/before.js': 'module.exports = 1;\n',
      'words.js': 'module.exports = (code) => {\n  const file = `./words/${code}.json`;\n  return require(file);\n};\n',
      'words/en.json': '{}',
      'spare.json': '{}',
    },
    [
      [moveFile('label.js', 'tag.js'), "depends on this file's name"],
      [moveFile('label.js', 'lib/label.js'), 'start.js:2 this may mean label.js'],
      [moveFile('load.js', 'lib/load.js'), "require(name) depends on this file's folder"],
      [moveFile('load.js', 'loader.js'), 'accepted'],
      [moveFile('here.mjs', 'lib/here.mjs'), "import.meta depends on this file's folder"],
      [moveFile('hooks/before.js', 'hooks/first.js'), 'hook.js:1 this may load hooks/before.js'],
      [{ op: 'delete', file: 'words/en.json' }, '"./words/*.json" may load it'],
      [{ op: 'delete', file: 'spare.json' }, 'accepted'],
    ],
  );
});

it('does not take a parameter for the command-line argument of the same name', async () => {
  await expectAnswers(
    {
      ...commonJs,
      'main.js':
        'const name = process.argv[2];\nfunction load(name, options) {\n  return require(name);\n}\nload(pick());\n',
      'plugins/tip.js': 'module.exports = 1;\n',
    },
    [[{ op: 'delete', file: 'plugins/tip.js' }, 'this require may load it']],
  );
});

it('doubts a field that is serialised or listed through another object', async () => {
  const names = ['Stored', 'Wrapped', 'Mapped', 'Copied', 'Listed', 'Kept'];
  await expectAnswers(
    {
      ...manifest,
      'base.js': `export class Base {
  dump() { return JSON.stringify(this); }
}
export class Watched {
  set level(value) { console.log(value); }
}
export class Store {
  put(value) { this.inside = value; }
}
export class Shelf {
  put(value) { this.held = value; }
}
`,
      'main.js': `import { Base, Shelf, Store, Watched } from './base.js';
${names.map((name) => `class ${name} { of${name} = 1; }`).join('\n')}
class Child extends Base { ofChild = 1; }
class Filled { ofFilled = 1; constructor(options) { Object.assign(this, options); } }
class Tank extends Watched { constructor() { super(); this.level = 1; } }
const store = new Store();
store.put(new Stored());
new Shelf().put(new Kept());
const wrap = (value) => ({ value });
const copy = {};
Object.assign(copy, new Copied());
console.log(JSON.stringify(store), JSON.stringify(wrap(new Wrapped())), JSON.stringify(copy));
console.log([new Mapped()].map(JSON.stringify), Object.values(new Listed()));
`,
    },
    [
      ...['Stored', 'Wrapped', 'Mapped', 'Copied', 'Child'].map((name): [ReturnType<typeof rename>, string] => [
        rename(`of${name}`, 'other'),
        'is passed to JSON.stringify',
      ]),
      [rename('ofFilled', 'other'), 'is filled by Object.assign'],
      [remove('Tank.level'), 'inherits this setter'],
      [remove('ofListed'), 'the values of new Listed() are listed'],
      [rename('ofListed', 'other'), 'accepted'],
      [rename('ofKept', 'other'), 'accepted'],
    ],
  );
});
