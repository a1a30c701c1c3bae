// A field that nothing reads goes with everything that writes it.
import { SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { groupBy } from '../../../model/collections.ts';
import type { Problem } from '../../../model/edits.ts';
import { modifiersOf } from '../../lower/syntax.ts';
import { isAssignment, isFromJsDoc, isFunctionNode, oneLine, shorten, startOf } from '../../symbols/syntax.ts';
import type { Family } from '../family.ts';
import { canRemove, removalEdits, widen } from '../removal.ts';
import { roleOf } from '../roles.ts';
import { canDrop } from '../scope/evaluation.ts';
import { holderOf, problemOf, type Site } from '../sites.ts';
import { problemAt, type TextEdit } from '../state.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';
import { accessesAt } from './uses.ts';

export interface FieldDeletion {
  edits: TextEdit[];
  obstacles: Problem[];
  /** Values that do something, and that would go with it. */
  effects: Problem[];
  warnings: Problem[];
}

export function planFieldDeletion({ sites, name }: Family): FieldDeletion {
  const plan: FieldDeletion = { edits: [], obstacles: [], effects: [], warnings: [] };
  for (const [file, own] of groupBy(sites, (site) => site.file)) {
    const nodes: ts.Node[] = [];
    for (const site of own.filter((it) => !it.inComment)) {
      const accesses = accessesAt(site);
      if (accesses.some((it) => it !== 'write')) plan.obstacles.push(problemOf(site, `reads ${name}`));
      else if (roleOf(site) !== 'lexical') nodes.push(...removeWrite(site, plan));
    }
    plan.edits.push(...removalEdits(file, widen(nodes)));
  }
  return plan;
}

/** Returns the node to take out, or else adds the edit itself. */
function removeWrite(site: Site, plan: FieldDeletion): ts.Node[] {
  const { file, name } = site;
  const holder = holderOf(site);
  const node = roleOf(site) === 'access' ? holder.parent : holder;
  const isStatement =
    isAssignment(node) && node.parent.kind === SyntaxKind.ExpressionStatement && canRemove(node.parent);
  if ((node !== holder && !isStatement) || isFunctionNode(node) || isFromJsDoc(node) || !isWrittenAsCode(node)) {
    plan.obstacles.push(problemOf(site, 'is part of other code, and cannot be taken out by itself'));
    return [];
  }
  const { start, end } = spanInFile(node);
  if (node.kind === SyntaxKind.Parameter) {
    const [first] = modifiersOf(node).filter(({ kind }) => kind !== SyntaxKind.Decorator);
    plan.edits.push({
      file: file.path,
      start: first ? spanInFile(first).start : start,
      end: spanInFile(site.node).start,
      text: '',
    });
    plan.warnings.push(problemOf(site, `"${name}" stays as a parameter, which \`signature\` can drop`));
    return [];
  }
  const values = isAssignment(node)
    ? [(holder as ts.PropertyAccessExpression).expression, node.right]
    : [(node as ts.PropertyAssignment).initializer];
  for (const value of values.filter((it) => it !== undefined && !canDrop(file, it)))
    plan.effects.push(
      problemAt(file, value, `${shorten(oneLine(value), 40)} runs when ${name} is set, and would go with it`),
    );
  if (node.kind === SyntaxKind.EnumMember) keepNumbering(site, node as ts.EnumMember, plan);
  if (node.kind !== SyntaxKind.JsxAttribute) return [node];
  const space = /\s*$/.exec(file.source.text.slice(node.pos, startOf(node)))?.[0] ?? '';
  plan.edits.push({ file: file.path, start: start - space.length, end, text: '' });
  return [];
}

/** The next member may count on from this one. */
function keepNumbering({ file }: Site, member: ts.EnumMember, plan: FieldDeletion): void {
  const { members } = member.parent as ts.EnumDeclaration;
  const next = members[members.indexOf(member) + 1];
  if (!next || next.initializer) return;
  const { end } = spanInFile(next);
  plan.edits.push({ file: file.path, start: end, end, text: ` = ${file.project.checker.getConstantValue(next)}` });
}
