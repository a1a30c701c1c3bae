// Going: use `bindings` and `variableUnder` of `FlowReader` in flow/api.ts.
export * from '../../flow/specialise/correlation.ts';
