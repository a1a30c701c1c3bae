// What Svelte 4 reads into a component's script: `export let` is a prop, and `$: name = …` declares its name.
import type { AST } from 'svelte/compiler';
import type { Span } from '../translation.ts';
import type { Rewrite, Writer } from '../writer.ts';
import { namesIn, spanOf } from './nodes.ts';

type Statement = AST.Script['content']['body'][number];
type Name = Span & { name: string };

export interface Instance {
  rewrites: Rewrite[];
  /** Gives each prop its value, and the instance what else the script exports. */
  writeProps(): void;
}

export function readInstance(out: Writer, { instance, module }: AST.Root): Instance {
  const statements = instance?.content.body ?? [];
  const declared = new Set(
    [...(module?.content.body ?? []), ...statements].flatMap(declaredBy).map(({ name }) => name),
  );
  const variables = new Set(
    statements
      .filter(isVariable)
      .flatMap(declaredBy)
      .map(({ name }) => name),
  );
  const exported = statements.flatMap(exportedBy);
  return {
    rewrites: statements.flatMap((it) => [...withoutExport(it), ...withDeclaration(out, it, declared)]),
    writeProps() {
      for (const { local, as } of exported) {
        const own = (): unknown => out.name(local.name, local);
        if (variables.has(local.name)) {
          own();
          out.add(' = $$props.').name(as.name, as);
        } else {
          out.add('$$self.').name(as.name, as).add(' = ');
          own();
        }
        out.add(';\n');
      }
    },
  };
}

function declarationOf(statement: Statement): Statement {
  return (statement.type === 'ExportNamedDeclaration' && statement.declaration) || statement;
}

function isVariable(statement: Statement): boolean {
  const node = declarationOf(statement);
  return node.type === 'VariableDeclaration' && node.kind !== 'const';
}

function declaredBy(statement: Statement): Name[] {
  const node = declarationOf(statement);
  if (node.type === 'ImportDeclaration') return namesIn(node.specifiers.map(({ local }) => local));
  if (node.type === 'VariableDeclaration') return namesIn(node.declarations.map(({ id }) => id));
  return node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration' ? namesIn(node.id) : [];
}

function exportedBy(statement: Statement): { local: Name; as: Name }[] {
  if (statement.type !== 'ExportNamedDeclaration' || statement.source) return [];
  if (statement.declaration) return declaredBy(statement).map((local) => ({ local, as: local }));
  return statement.specifiers.flatMap((specifier) => {
    const [local, as] = namesIn([specifier.local, specifier.exported]);
    return local && as ? [{ local, as }] : [];
  });
}

/** Only the module's script exports anything to those who import the file. */
function withoutExport(statement: Statement): Rewrite[] {
  if (statement.type !== 'ExportNamedDeclaration' || exportedBy(statement).length === 0) return [];
  const { start, end } = spanOf(statement);
  return [{ start, end: statement.declaration ? spanOf(statement.declaration).start : end, write: () => undefined }];
}

function withDeclaration(out: Writer, statement: Statement, declared: Set<string>): Rewrite[] {
  if (statement.type !== 'LabeledStatement' || statement.label.name !== '$') return [];
  const { body } = statement;
  if (body.type !== 'ExpressionStatement' || body.expression.type !== 'AssignmentExpression') return [];
  const { left, operator } = body.expression;
  const names = namesIn(left).filter(({ name }) => !declared.has(name) && !name.startsWith('$'));
  if (operator !== '=' || names.length === 0) return [];
  for (const { name } of names) declared.add(name);
  const label = { start: spanOf(statement).start, end: spanOf(body).start };
  if (spanOf(left).start === label.end && left.type === 'Identifier')
    return [{ ...label, write: () => out.add('let ') }];
  const write = (): void => {
    for (const name of names) out.add('let ').name(name.name, name).add(';');
  };
  return [{ ...label, write }];
}
