// Refreshes the lists in test/frameworks/published/ from the type declarations that each package publishes.
// Usage: npm run published-methods -- [--same-versions] [library...]
// The tarballs are only unpacked and read by the compiler. Nothing is installed, so none of their code runs.
// A test calls every method in those lists, and fails unless the rules name it or the test lists it as harmless.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { API, ModuleKind } from 'typescript/sync';

const LISTS = 'test/frameworks/published';
/** A mapped type has only public members. Those of every emitter and promise say nothing about a library. */
const HEAD = `type Common = keyof import('node:events').EventEmitter | keyof Promise<0> | symbol;
type Methods<T> = { [K in keyof T as K extends Common ? never : NonNullable<T[K]> extends Function ? K : never]: 0 };\n`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { 'same-versions': { type: 'boolean' } },
});
const libraries = positionals.length > 0 ? positionals : fs.readdirSync(LISTS).map((file) => path.parse(file).name);
for (const library of libraries) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'chain-map-types-'));
  try {
    refresh(path.join(LISTS, `${library}.json`), folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

function refresh(file, folder) {
  const list = JSON.parse(fs.readFileSync(file, 'utf8'));
  const specs = Object.entries(list.packages).map(([name, version]) =>
    values['same-versions'] ? `${name}@${version}` : name,
  );
  for (const { name, version } of unpack(specs, folder)) list.packages[name] = version;
  const types = Object.values(list.types);
  methodsOf(types, list.globals ?? [], folder).forEach((methods, index) => {
    if (methods.length === 0) throw new Error(`${file}: ${types[index].type} has no methods. Has it been renamed?`);
    types[index].methods = methods;
  });
  fs.writeFileSync(file, `${JSON.stringify(list, null, 2)}\n`);
  console.log(`${file}: ${types.flatMap(({ methods }) => methods).length} methods`);
}

function unpack(specs, folder) {
  // Through Node, since on Windows `npm` is a script that only a shell can run.
  const pack = [process.env.npm_execpath, 'pack', '--json', '--ignore-scripts', '--loglevel=error', ...specs];
  const packed = JSON.parse(
    execFileSync(process.execPath, pack, { cwd: folder, encoding: 'utf8', maxBuffer: 2 ** 28 }),
  );
  for (const { name, filename } of packed) {
    const target = path.join('node_modules', name);
    fs.mkdirSync(path.join(folder, target), { recursive: true });
    execFileSync('tar', ['-xzf', filename, '-C', target, '--strip-components=1'], { cwd: folder });
  }
  return packed;
}

/** `globals` are the packages that declare their modules without being imported. */
function methodsOf(types, globals, folder) {
  const file = path.join(folder, 'probe.ts');
  const source =
    HEAD + types.map(({ type }, index) => `export declare const probe${index}: Methods<${type}>;\n`).join('');
  fs.writeFileSync(file, source);
  const api = new API({ cwd: folder });
  try {
    const roots = ['node_modules', 'node_modules/@types'].map((root) => path.join(folder, root));
    const typeRoots = [...roots, path.resolve('node_modules/@types')];
    const options = { module: ModuleKind.Preserve, strict: true, types: ['node', ...globals], typeRoots };
    const program = api.createProgram([file], options);
    const [problem] = program.getSemanticDiagnostics(file);
    if (problem) throw new Error(problem.text);
    const { checker } = program.getProject();
    return types.map((_, index) => {
      const type = checker.getTypeOfSymbol(checker.getSymbolAtPosition(file, source.indexOf(`probe${index}:`)));
      const names = checker.getPropertiesOfType(type).map(({ name }) => name);
      return names.filter((name) => !name.startsWith('_')).sort();
    });
  } finally {
    api.close();
  }
}
