// The frameworks' own parsers. Each is loaded when a file first needs it.
import { createRequire } from 'node:module';
import type * as angular from '@angular/compiler';
import type * as astro from '@astrojs/compiler/sync';
import type * as babel from '@babel/parser';
import type * as mappings from '@jridgewell/trace-mapping';
import type * as vue from '@vue/compiler-dom';
import type * as svelte from 'svelte/compiler';

/** The folder beside the bundle that holds them, defined by scripts/build.mjs. */
declare const BUILT_PARSERS: string | undefined;

/** scripts/parsers.mjs bundles just these members. */
interface Parsers {
  '@angular/compiler': Pick<
    typeof angular,
    | 'parseTemplate'
    | 'Parser'
    | 'Lexer'
    | 'ParseLocation'
    | 'ParseSourceFile'
    | 'ParseSourceSpan'
    | 'ParsedEventType'
    | 'ASTWithSource'
    | 'ImplicitReceiver'
    | 'Interpolation'
    | 'PropertyRead'
    | 'TmplAstElement'
    | 'TmplAstLetDeclaration'
    | 'TmplAstTemplate'
  >;
  '@astrojs/compiler/sync': Pick<typeof astro, 'parse' | 'convertToTSX'>;
  '@babel/parser': Pick<typeof babel, 'parse' | 'parseExpression'>;
  '@jridgewell/trace-mapping': Pick<typeof mappings, 'TraceMap' | 'decodedMappings'>;
  '@vue/compiler-dom': Pick<typeof vue, 'parse' | 'walkIdentifiers' | 'extractIdentifiers'>;
  'svelte/compiler': Pick<typeof svelte, 'parse'>;
}

let load: ReturnType<typeof createRequire> | undefined;

export function parser<Name extends keyof Parsers>(name: Name): Parsers[Name] {
  load ??= createRequire(import.meta.url);
  const file = typeof BUILT_PARSERS === 'string' ? `./${BUILT_PARSERS}/${name.replace(/\W+/g, '')}/index.cjs` : name;
  return load(file) as Parsers[Name];
}

/** The first line of what a parser threw, without the position that it may end in. */
export function reasonOf(error: unknown): string {
  const [first = ''] = (error instanceof Error ? error.message : String(error)).split('\n');
  return first.replace(/ \(\d+:\d+\)$/, '');
}
