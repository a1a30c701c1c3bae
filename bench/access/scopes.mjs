/** A scope is a router or a plugin. Its `items` are routes and further scopes. */
export const routesIn = (scope) => scope.items.flatMap((item) => (item.items ? routesIn(item) : [item]));
