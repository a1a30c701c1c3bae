// Vue's template nodes. Their kinds are told by shape, since importing the enum would load the parser.
import type { AttributeNode, DirectiveNode, ElementNode, SourceLocation, TemplateChildNode } from '@vue/compiler-dom';
import type { Span } from '../translation.ts';

export function isElement(node: TemplateChildNode): node is ElementNode {
  return 'tag' in node;
}

export function isDirective(prop: AttributeNode | DirectiveNode): prop is DirectiveNode {
  return 'modifiers' in prop;
}

export function attributeOf({ props }: ElementNode, name: string): AttributeNode | undefined {
  return props.find((prop): prop is AttributeNode => !isDirective(prop) && prop.name === name);
}

export function directiveOf({ props }: ElementNode, ...names: string[]): DirectiveNode | undefined {
  return props.filter(isDirective).find(({ name }) => names.includes(name));
}

/** What follows the colon, unless it is computed. */
export function argumentOf({ arg }: DirectiveNode): string | undefined {
  return arg && 'isStatic' in arg && arg.isStatic ? arg.content : undefined;
}

export function spanAt({ loc }: { loc: Pick<SourceLocation, 'start' | 'end'> }): Span {
  return { start: loc.start.offset, end: loc.end.offset };
}
