// The extensions of code, which every layer has to tell apart. workspace/languages.ts has those of all other files.

/** Matches the extension of an indexed file, dot included, as part of a larger pattern. */
export const SOURCE_EXTENSION = String.raw`\.(?:[cm]?[jt]s|[jt]sx|vue|svelte|astro)`;

/** The same, or that of an Angular template. */
export const INDEXED_EXTENSION = String.raw`(?:${SOURCE_EXTENSION}|\.html)`;

/** The methods that an Angular class is taken to have for its inline template and its host bindings. */
export const TEMPLATE_METHOD = '<template>';
export const HOST_METHOD = '<host>';

/** Finds such an extension anywhere in a glob, as in `*.{js,ts}`. */
export const GLOBBED_SOURCE = /(?:[jt]sx?|vue|svelte|astro)\b/;

/** Single-file components. The compiler reads a translation of them. */
export const COMPONENT_EXTENSIONS = ['.vue', '.svelte', '.astro'];

/** What a package may publish that is not built from a script. */
const ASSET_EXTENSIONS = ['.json', '.css', '.scss', '.less', '.svg', '.png', '.html', '.md', '.wasm', '.node'];

/** What an import may leave out. Code comes before declarations, since a call graph wants what runs. */
export const ADDED_EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts'];

/** What a bundler lets an import leave out besides. */
export const ADDED_ASSET_EXTENSIONS = ['.json', ...COMPONENT_EXTENSIONS, '.node'];

/** What the extension in an import may stand for. */
export const SWAPPED_EXTENSIONS: Record<string, string[]> = {
  '.js': ['.ts', '.tsx', '.js', '.jsx', '.d.ts'],
  '.jsx': ['.tsx', '.ts', '.jsx', '.js'],
  '.mjs': ['.mts', '.mjs', '.d.mts'],
  '.cjs': ['.cts', '.cjs', '.d.cts'],
};

const SOURCE = new RegExp(`${SOURCE_EXTENSION}$`);
const SCRIPT = /\.(?:[cm]?[jt]s|[jt]sx)$/;
const COMPONENT = /\.(?:vue|svelte|astro)$/;
const DECLARATION = /\.d\.[cm]?ts$/;
const JAVASCRIPT = /\.(?:[cm]?js|jsx)$/i;
const TYPESCRIPT = /\.(?:[cm]?ts|tsx)$/;

export function hasSourceExtension(path: string): boolean {
  return SOURCE.test(path);
}

export function isComponent(path: string): boolean {
  return COMPONENT.test(path);
}

/** Of a component. */
export function frameworkOf(path: string): string | undefined {
  return COMPONENT.exec(path)?.[0].slice(1);
}

/** Such a file is indexed only if an Angular component names it. */
export function isTemplate(path: string): boolean {
  return path.endsWith('.html');
}

/** The framework in whose template a function is written, if it is in one. */
export function templateFrameworkOf(path: string, id: string): string | undefined {
  const isAngular = isTemplate(path) || id.includes(`.${TEMPLATE_METHOD}`) || id.includes(`.${HOST_METHOD}`);
  return frameworkOf(path) ?? (isAngular ? 'angular' : undefined);
}

export function isJavaScript(path: string): boolean {
  return JAVASCRIPT.test(path);
}

/** Declarations included. */
export function mayHoldJsx(path: string): boolean {
  return isJavaScript(path) || path.endsWith('.tsx');
}

export function isTypeScript(path: string): boolean {
  return TYPESCRIPT.test(path);
}

export function isDeclaration(path: string): boolean {
  return DECLARATION.test(path);
}

export function isAsset(path: string): boolean {
  return ASSET_EXTENSIONS.some((extension) => path.endsWith(extension));
}

/** Without `.ts`, `.d.ts`, `.js` and the like. A component keeps its own, as its imports do. */
export function withoutExtension(path: string): string {
  return path.replace(DECLARATION, '.ts').replace(SCRIPT, '');
}

export function withoutComponentExtension(path: string): string {
  return path.replace(COMPONENT, '');
}

/** Where the hand-written declarations of a JavaScript file would be. */
export function declarationsBeside(script: string): string | undefined {
  const declarations = script.replace(/\.([cm]?)jsx?$/, '.d.$1ts');
  return declarations === script ? undefined : declarations;
}

/** The TypeScript files beside `path` that the compiler would emit it from. */
export function emittedFrom(path: string): string[] {
  const source = path.replace(/\.(?:d\.([cm]?)ts|([cm]?)js)$/, '.$1$2ts');
  return source === path ? [] : [source, `${source}x`];
}

/** The JavaScript file that a script becomes, or that a declaration file describes. */
export function emittedAs(script: string): string {
  return script.replace(/(?:\.d)?\.([cm]?)tsx?$/, '.$1js');
}

/** The module format that a script's extension fixes, whatever its package says. */
export function fixedFormatOf(path: string): 'module' | 'commonjs' | undefined {
  return /\.m[jt]s$/.test(path) ? 'module' : /\.c[jt]s$/.test(path) ? 'commonjs' : undefined;
}

/** Whether Node loads the file as an ES module, given the `type` of its package. */
export function isNodeModule(path: string, packageType: unknown): boolean {
  return path.endsWith('.mjs') || (path.endsWith('.js') && packageType === 'module');
}
