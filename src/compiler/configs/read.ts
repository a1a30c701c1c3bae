import type { SourceFile } from 'typescript/ast';
import type { API } from 'typescript/sync';
import { type ConfigValue, ROOT_MARK } from '../../model/apps.ts';
import { hasSourceExtension } from '../../model/extensions.ts';
import { folderOf } from '../../model/paths.ts';
import { isJsonNestedTooDeeply } from '../../workspace/nesting.ts';
import { joinPath, type SourceTree } from '../projects/source-tree.ts';
import { Evaluator, type Surroundings } from './evaluate.ts';
import { Imported, toData, type Value } from './values.ts';

const MAX_STEPS = 50_000;

/** Reads configs that are code, and the project's files that they import. */
export class ConfigReader {
  /** Every file that a value may have come from. */
  readonly read = new Set<string>();
  readonly #api: API;
  readonly #tree: SourceTree;

  constructor(api: API, tree: SourceTree) {
    this.#api = api;
    this.#tree = tree;
  }

  /** `home` is the folder that its tool is started in. */
  valueOf(path: string, home: string): ConfigValue {
    const modules = new Map<string, Value>();
    const exportsOf = (file: string): Value => {
      if (modules.has(file)) return modules.get(file);
      const evaluator = new Evaluator(file, around);
      modules.set(file, evaluator.exports);
      const source = this.#parse(file);
      modules.set(file, source && evaluator.run(source));
      return modules.get(file);
    };
    const load = (importer: string, specifier: string): Value => {
      if (!specifier.startsWith('.')) return specifier.startsWith(ROOT_MARK) ? undefined : new Imported(specifier);
      const file = this.#tree.findFileOrIndex(joinPath(folderOf(importer), specifier));
      return file !== undefined && hasSourceExtension(file) ? exportsOf(file) : undefined;
    };
    const around: Surroundings = { home, steps: MAX_STEPS, nesting: 0, load };
    try {
      const exports = exportsOf(path);
      return toData(exports instanceof Map && exports.has('default') ? exports.get('default') : exports);
    } catch (error) {
      // Code that is nested too deeply for the stack says nothing, and must not stop the rest.
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  }

  #parse(path: string): SourceFile | undefined {
    this.read.add(path);
    const fileName = this.#tree.absolute(path);
    const text = this.#tree.read(path);
    if (hasSourceExtension(path)) return this.#api.createSourceFile(fileName, text).sourceFile;
    if (isJsonNestedTooDeeply(text)) return undefined;
    return this.#api.createSourceFile(`${fileName}.mjs`, `export default ${text.trimStart()}`).sourceFile;
  }
}
