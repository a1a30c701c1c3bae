// Checked against the types of react-hook-form 7.94.0.
// The head of form-state.ts says what is not recognised.
import type { LibraryRules } from '../../model/rules.ts';

export const reactHookForm: LibraryRules = {
  name: 'react-hook-form',
  sorts: [{ sort: 'form', path: ['<react-hook-form>.{useForm,useFormContext}()', '<react-hook-form>.UseFormReturn#'] }],
  // The handler that it makes runs one of the two, so they are what a form's `onSubmit` runs.
  flows: [{ call: '$form.handleSubmit', from: 'arg0..', to: 'result' }],
};
