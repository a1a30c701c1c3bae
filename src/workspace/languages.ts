// What the files that are not indexed can do to those that are.
import { baseName, isSource } from './file-kinds.ts';

/**
 * `code` can import, and use any name. A `template` uses names in its expressions. `setup` names files and handlers.
 * An `unknown` file is one of these if its text shows it.
 */
export type Language = 'code' | 'template' | 'setup' | 'unknown';

const COMPONENTS = 'vue svelte astro mdx svx marko riot gjs gts coffee civet imba';
const TEMPLATES = 'html htm xhtml ejs eta hbs handlebars mustache pug jade njk liquid twig erb edge dust wxml';
const SETUP = 'json jsonc json5 yaml yml toml tf hcl bicep sh bash ps1 bat cmd ini conf service dockerfile';
/** Data, media, prose, styles, and programs in other languages. */
const INERT = `md markdown txt rst adoc csv tsv log lock lockb map snap patch diff sql prisma graphql gql proto po pot xlf
  xliff arb strings plist pbxproj storyboard gradle properties css scss sass less styl pcss svg png jpg jpeg gif webp avif
  ico icns bmp tif tiff psd pdf doc docx xls xlsx ppt pptx woff woff2 ttf otf eot mp3 mp4 wav ogg webm mov flac zip gz tgz
  br tar jar wasm node bin exe dll so dylib db sqlite pem key crt eml har ndjson jsonl ipynb tsbuildinfo webmanifest example
  sample py pyi go rs java kt kts swift c cc cpp h hpp m mm cs rb dart scala ex exs lua zig sol`;

const BY_EXTENSION = new Map<string, Language | undefined>([
  ...rows(COMPONENTS, 'code'),
  ...rows(TEMPLATES, 'template'),
  ...rows(SETUP, 'setup'),
  ...rows(INERT, undefined),
]);

const SETUP_NAME = /^(?:(?:Docker|Container|Proc|Make|just)file\b|\.\w+rc$|crontab$)/;
/** These list files and packages, and run none of them. */
const NOT_SETUP = /^(?:[jt]sconfig.*|.*[-.]lock\..*|chain-map\..*)$/;
const DATA_FOLDER =
  /(?:^|\/)(?:locales?|i18n|langs?|translations|messages|_*fixtures_*|__snapshots__|testdata|\.vscode|\.idea)\//;

const IMPORTS = /^\s*(?:import\b[^;]{0,400}?\bfrom\s*['"]|import\s*['"]\.)|\brequire\(['"]\./m;
const MARKUP = /<\/[a-z][\w-]*>/i;

export const WORD = /[\p{ID_Start}$_][\p{ID_Continue}$]*/gu;

/** The parts of a template that are evaluated, as opposed to its prose and plain attributes. */
export const TEMPLATE_EXPRESSION =
  /\{\{[^]*?\}\}|\{%[^]*?%\}|<%[^]*?%>|[#!$]\{[^}]*\}|<script\b[^]*?<\/script>|@[a-z][a-z ]*\([^{]*\)|@let\b[^;]*|(?:\s(?:[[(*:@#]|on|v-|x-|ng-|hx-|data-)[^\s=>]*)\s*=\s*(?:"[^"]*"|'[^']*'|[\w$.]+)|javascript:[^"]*/g;

function rows(extensions: string, language: Language | undefined): [string, Language | undefined][] {
  return extensions.split(/\s+/).map((extension) => [extension, language]);
}

export function extensionOf(path: string): string {
  return /[^/]\.([^./]+)$/.exec(path)?.[1]?.toLowerCase() ?? '';
}

/** Undefined for a file that can use no code. */
export function languageOf(path: string): Language | undefined {
  const name = baseName(path);
  if (isSource(name)) return 'code';
  if (SETUP_NAME.test(name) || path.includes('.husky/')) return 'setup';
  const extension = extensionOf(name);
  if (!BY_EXTENSION.has(extension)) return 'unknown';
  const language = BY_EXTENSION.get(extension);
  return language === 'setup' && (NOT_SETUP.test(name) || DATA_FOLDER.test(path)) ? undefined : language;
}

/** For a file of an `unknown` kind. */
export function languageOfText(path: string, text: string): Exclude<Language, 'unknown'> | undefined {
  const interpreter = /^#!.*/.exec(text)?.[0];
  if (interpreter) return /\b(?:node|bun|deno|tsx|zx)\b/.test(interpreter) ? 'code' : 'setup';
  if (extensionOf(path) === '') return undefined;
  if (IMPORTS.test(text)) return 'code';
  return MARKUP.test(text) ? 'template' : undefined;
}

/** Whether any word in it may be an expression, since it has no brackets around those. */
export function isIndented(path: string): boolean {
  return /\.(?:pug|jade)$/.test(path);
}
