// The kinds of file that are not indexed, and what they can do to those that are.
import { baseName } from '../model/paths.ts';
import { isSource } from './file-kinds.ts';

/**
 * `code` can import, and use any name. A `template` uses names in its expressions. `setup` names files and handlers.
 * An `unknown` file is one of these if its text shows it.
 */
export type Language = 'code' | 'template' | 'setup' | 'unknown';

const OTHER_CODE = 'mdx svx marko riot gjs gts coffee civet imba';
const TEMPLATES = 'html htm xhtml ejs eta hbs handlebars mustache pug jade njk liquid twig erb edge dust wxml';
const STRUCTURED_DATA = 'json jsonc json5 yaml yml toml';
const SHELL_SCRIPTS = 'sh bash ps1 bat cmd';
const SETUP = `${STRUCTURED_DATA} ${SHELL_SCRIPTS} tf hcl bicep ini conf service dockerfile`;
/** Data, media, prose, styles, and programs in other languages. */
const INERT = `md markdown txt rst adoc csv tsv log lock lockb map snap patch diff sql prisma graphql gql proto po pot xlf
  xliff arb strings plist pbxproj storyboard gradle properties css scss sass less styl pcss svg png jpg jpeg gif webp avif
  ico icns bmp tif tiff psd pdf doc docx xls xlsx ppt pptx woff woff2 ttf otf eot mp3 mp4 wav ogg webm mov flac zip gz tgz
  br tar jar wasm node bin exe dll so dylib db sqlite pem key crt eml har ndjson jsonl ipynb tsbuildinfo webmanifest example
  sample py pyi go rs java kt kts swift c cc cpp h hpp m mm cs rb dart scala ex exs lua zig sol`;

const BY_EXTENSION = new Map<string, Language | undefined>([
  ...rows(OTHER_CODE, 'code'),
  ...rows(TEMPLATES, 'template'),
  ...rows(SETUP, 'setup'),
  ...rows(INERT, undefined),
]);

const SETUP_NAME = /^(?:(?:Docker|Container|Proc|Make|just)file\b|\.\w+rc$|crontab$)/;
/** These list files and packages, and run none of them. */
const NOT_SETUP = /^(?:[jt]sconfig.*|.*[-.]lock\..*|chain-map\..*)$/;
const DATA_FOLDER =
  /(?:^|\/)(?:locales?|i18n|langs?|translations|messages|_*fixtures_*|__snapshots__|testdata|\.vscode|\.idea)\//;

const GENERATED_PATH =
  /(?:^|\/)(?:__generated__|_?generated|__snapshots__)\/|[.-]min\.\w+$|\.(?:gen|generated)\.\w+$|\.(?:map|snap|lock|svg|har|tsbuildinfo)$|[-.]lock\.\w+$|shrinkwrap\.json$/;
const LOCALE_FOLDER = /(?:^|\/)(?:_?locales?|i18n|l10n|langs?|languages|translations?|messages)\//i;
const LOCALE_FILE = /\.(?:po|pot|xlf|xliff|arb|ftl|strings)$/;
const LOCALE_DATA = /\.(?:json5?|ya?ml|properties)$|\/[a-z]{2}(?:[-_][A-Za-z]{2,4})?(?:\/[^/]+)?\.[cm]?[jt]s$/;
export const ENGLISH_LOCALE =
  /(?:^|[/._-])en(?:[-_][a-z]{2})?(?:\/[^/]+){0,2}\.(?:json5?|ya?ml|properties|arb|ftl)$|(?:^|\/)(?:messages|strings)\.(?:json|properties)$/i;
const SECRETS =
  /(?:^|\/)(?:\.env(?!.*\.(?:example|sample|template|dist)$)[^/]*|[^/]*\.env|\.dev\.vars|\.npmrc|\.netrc|id_(?:rsa|ed25519|ecdsa)|[^/]*\.(?:pem|key))$/;
const PROSE = /\.(?:mdx?|markdown|txt|rst|adoc)$|(?:^|\/)(?:LICENSE|CHANGELOG)[^/]*$/i;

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

export function holdsSecrets(path: string): boolean {
  return SECRETS.test(path) && !isSource(path);
}

export function isStructuredData(path: string): boolean {
  return STRUCTURED_DATA.split(' ').includes(extensionOf(path));
}

export function isShellScript(path: string): boolean {
  return SHELL_SCRIPTS.split(' ').includes(extensionOf(path));
}

export function isProse(path: string): boolean {
  return PROSE.test(path);
}

export function isTranslation(path: string): boolean {
  return LOCALE_FILE.test(path) || (LOCALE_FOLDER.test(path) && LOCALE_DATA.test(path));
}

export function isGeneratedByName(path: string): boolean {
  return GENERATED_PATH.test(path);
}
