export { OUTCOME_ORDER } from '../model/outcome-terms.ts';
