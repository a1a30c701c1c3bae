// The tests that a file declares, in the style that Jest, Vitest, Mocha, AVA, Playwright and node:test share.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { type FileText, mapParsed } from '../client/parse.ts';
import { lineAt, startOf } from '../symbols/syntax.ts';
import { walk } from './walk.ts';

export interface TestCase {
  title: string;
  line: number;
  skipped: boolean;
  /** It keeps the file's other tests from running. */
  focused: boolean;
  assertions: number;
}

interface Surroundings {
  skipped: boolean;
  focused: boolean;
  test?: TestCase;
}

const TEST = /^[xf]?(?:it|test|specify)$/;
const SUITE = /^[xf]?(?:describe|suite|context)$/;
const NOT_A_TEST = /^(?:before|after|extend$|use$|step$|setTimeout$|configure$)/;
const ASSERTION = /^(?:expect|assert|should)/;

export function testCasesOf(root: string, files: FileText[]): TestCase[][] {
  return mapParsed(root, files, (source) => {
    const tests: TestCase[] = [];
    walk<Surroundings>(source, { skipped: false, focused: false }, (node, around) => {
      if (node.kind !== SyntaxKind.CallExpression || isStartOfChain(node)) return around;
      const call = node as ts.CallExpression;
      const names = namesOf(call.expression);
      const [head = ''] = names;
      if (around.test && (head === 't' || names.some((name) => ASSERTION.test(name)))) around.test.assertions++;
      if (!(TEST.test(head) || SUITE.test(head)) || names.some((name) => NOT_A_TEST.test(name))) return around;
      const marks = [...names, ...optionsOf(call)];
      const skipped = around.skipped || head.startsWith('x') || marks.some((it) => /^(?:skip|todo|fixme)$/.test(it));
      const focused = around.focused || head.startsWith('f') || marks.includes('only');
      if (names.some((name) => SUITE.test(name))) return { skipped, focused };
      const test = { title: titleOf(call), line: lineAt(source, startOf(call)), skipped, focused, assertions: 0 };
      tests.push(test);
      return { skipped, focused, test };
    });
    return tests;
  });
}

/** The inner call of `test.each(rows)(…)` or `expect(a).toBe(b)`, which counts with the outer one. */
function isStartOfChain(call: ts.Node): boolean {
  let node = call;
  while (node.parent.kind === SyntaxKind.PropertyAccessExpression) node = node.parent;
  return node.parent.kind === SyntaxKind.CallExpression && (node.parent as ts.CallExpression).expression === node;
}

function namesOf(callee: ts.Node): string[] {
  const names: string[] = [];
  for (let node: ts.Node | undefined = callee; node;) {
    if (node.kind === SyntaxKind.Identifier) names.unshift((node as ts.Identifier).text);
    if (node.kind === SyntaxKind.PropertyAccessExpression) {
      names.unshift((node as ts.PropertyAccessExpression).name.text);
    }
    const { expression, tag } = node as { expression?: ts.Node; tag?: ts.Node };
    node = expression ?? tag;
  }
  return names;
}

/** The keys that are set in `test('…', { skip: true }, …)`. */
function optionsOf(call: ts.CallExpression): string[] {
  const options = call.arguments.find(({ kind }) => kind === SyntaxKind.ObjectLiteralExpression);
  const properties = (options as ts.ObjectLiteralExpression | undefined)?.properties ?? [];
  return properties.flatMap((property) => {
    const { name, initializer } = property as { name?: { text?: string }; initializer?: ts.Node };
    return initializer?.kind === SyntaxKind.FalseKeyword ? [] : (name?.text ?? []);
  });
}

/** A computed title may hold a name that is being renamed, so all such titles count as one. */
function titleOf({ arguments: [first] }: ts.CallExpression): string {
  const isText = first?.kind === SyntaxKind.StringLiteral || first?.kind === SyntaxKind.NoSubstitutionTemplateLiteral;
  return isText ? (first as ts.StringLiteral).text : '(computed title)';
}
