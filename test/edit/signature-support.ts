export const signature = (symbol: string, ...parameters: string[]) => ({
  op: 'signature' as const,
  symbol,
  parameters,
});
export const PRIVATE = { 'package.json': '{ "name": "yard", "private": true, "type": "module" }' };
export const TYPED = {
  ...PRIVATE,
  'tsconfig.json':
    '{ "compilerOptions": { "strict": true, "experimentalDecorators": true, "module": "preserve", "target": "es2022", "jsx": "preserve" } }',
};
