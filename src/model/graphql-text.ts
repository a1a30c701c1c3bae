// Tells GraphQL from other text without parsing it.

const OPERATION =
  /^[\s?\0]*(?:#.*\n\s*)*(?:(?:query|mutation|subscription)\b\s*[\w?\0]*\s*[({@]|fragment\s+\w+\s+on\s|\{\s*\w+\s*[({])/;
const DEFINITION =
  /^[ \t]*(?:extend\s+)?(?:(?:type|interface)\s+\w+\s*(?:\{|@|implements\s)|union\s+\w+\s*=|schema\s*\{)/m;

export function isGraphqlFile(path: string): boolean {
  return /\.(?:graphqls?|gql)$/.test(path);
}

export function isGraphqlOperation(text: string): boolean {
  return OPERATION.test(text);
}

export function isGraphqlSchema(text: string): boolean {
  return DEFINITION.test(text);
}
