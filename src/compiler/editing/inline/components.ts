// What is different about code that lands in a component's markup.
import { NodeFlags, SyntaxKind } from 'typescript/ast';
import type * as ts from 'typescript/ast';
import { SymbolFlags, TypeFlags } from 'typescript/sync';
import { frameworkOf } from '../../../model/extensions.ts';
import { originalText } from '../../components/translation.ts';
import { hasModifier, isFunctionLiteral } from '../../lower/syntax.ts';
import { isFunctionNode, memberName } from '../../symbols/syntax.ts';
import type { Reference } from '../scope/free-names.ts';
import { isSteady, writesTo } from '../scope/variables.ts';
import { ancestorsOf } from '../sites.ts';
import type { LiveFile } from '../state.ts';
import { isWrittenAsCode, spanInFile } from '../written.ts';
import { isInMarkup, Obstacle, type Use } from './use.ts';

export const VUE_GLOBALS =
  /^(?:Infinity|undefined|NaN|isFinite|isNaN|parseFloat|parseInt|(?:de|en)codeURI(?:Component)?|Math|Number|Date|Array|Object|Boolean|String|RegExp|Map|Set|JSON|Intl|BigInt|console|Error|Symbol)$/;
const MAKES_REF = /^(?:ref|shallowRef|computed|toRef|defineModel|useTemplateRef)[<(]/;
const MAKES_NO_REF = /^(?:defineProps|withDefaults|defineEmits|reactive|useRouter?)[<(]/;

export function isInVueTemplate(file: LiveFile, node: ts.Node): boolean {
  return frameworkOf(file.path) === 'vue' && isInMarkup(file, node);
}

/** Whether it is all that an event's attribute holds. The framework only calls such a value. */
export function isHandler(file: LiveFile, node: ts.Node): boolean {
  if (!isInMarkup(file, node)) {
    const attribute = node.parent.parent as ts.JsxAttribute;
    if (attribute.kind !== SyntaxKind.JsxAttribute || !/^on[A-Z]/.test(attribute.name.getText())) return false;
    // A component may compare its props.
    return /^[a-z][\w-]*$/.test((attribute.parent.parent as ts.JsxOpeningElement).tagName.getText());
  }
  const [text, { start, end }] = [originalText(file.source), spanInFile(node)];
  const opening = frameworkOf(file.path) === 'vue' ? /\s(?:@|v-on:)[^\s=]+=["']\s*$/ : /\son:?[a-z][\w|-]*=\{\s*$/;
  return opening.test(text.slice(Math.max(0, start - 200), start)) && /^\s*["'}]/.test(text.slice(end, end + 200));
}

export function initializerOf({ binding }: Reference): ts.Node | undefined {
  const [declaration] = binding?.declarations ?? [];
  return declaration?.kind === SyntaxKind.VariableDeclaration
    ? (declaration as ts.VariableDeclaration).initializer
    : undefined;
}

/** Those that are the `count` of `count.value`, for which a Vue template writes just `count`. */
export function unwrappedAt({ file, home, node }: Use, references: Reference[]): Reference[] {
  if (file !== home || !isInVueTemplate(file, node)) return [];
  return references.filter((reference) => {
    const { node: name, binding } = reference;
    if (!binding?.isTopLevel || memberName(name.parent) !== 'value' || !isSteady(home, name)) return false;
    if (MAKES_REF.test(initializerOf(reference)?.getText() ?? '')) return true;
    const value = home.project.checker.getTypeAtLocation(name).getProperty('value');
    return value?.declarations.some(({ path }) => path.includes('/@vue/reactivity/')) ?? false;
  });
}

/** Refuses the names that a component would take otherwise at this use than where they were. */
export function checkComponent(use: Use, references: Reference[]): void {
  const values = references.filter(({ isInType }) => !isInType);
  if (frameworkOf(use.file.path) === 'svelte') checkReruns(use, values);
  if (!isInVueTemplate(use.file, use.node)) return;
  for (const reference of values) {
    const { node, binding } = reference;
    if (!binding && !VUE_GLOBALS.test(node.text)) throw new Obstacle(`a template cannot see "${node.text}"`);
    if (binding && mayBeRef(use.home, reference))
      throw new Obstacle(`"${node.text}" may be a ref, which a template would unwrap`);
  }
}

function mayBeRef({ project: { checker } }: LiveFile, reference: Reference): boolean {
  const value = initializerOf(reference);
  if (value && (isFunctionLiteral(value) || MAKES_NO_REF.test(value.getText()))) return false;
  if ((checker.getSymbolAtLocation(reference.node)?.flags ?? 0) & SymbolFlags.Function) return false;
  const type = checker.getTypeAtLocation(reference.node);
  return (type.flags & TypeFlags.Any) !== 0 || type.getProperty('value') !== undefined;
}

/** Without runes, Svelte runs markup and `$:` statements again by the names that are written in them. */
function checkReruns({ file, home, node: place }: Use, references: Reference[]): void {
  const around = ancestorsOf(place);
  const isStatement = around.some((it) => it.kind === SyntaxKind.LabeledStatement);
  const isShown =
    file === home &&
    isInMarkup(file, place) &&
    !/\$(?:state|props|derived)\b/.test(originalText(file.source)) &&
    !isHandler(file, place) &&
    !around.some((it) => isFunctionNode(it) && isWrittenAsCode(it));
  const changes = (it: ts.Node): boolean =>
    it.kind === SyntaxKind.VariableDeclaration &&
    (writesTo(it).length > 0 || (hasModifier(it.parent.parent, SyntaxKind.ExportKeyword) && !isConstant(it)));
  const trigger = references.find(({ node, binding }) =>
    isStatement ? !isSteady(home, node) : isShown && binding?.declarations.some(changes),
  );
  if (trigger) throw new Obstacle(`this would run again whenever "${trigger.node.text}" changes`);
}

function isConstant(declaration: ts.Node): boolean {
  return (declaration.parent.flags & NodeFlags.Const) !== 0;
}
