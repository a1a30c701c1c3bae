// Libraries that hold a form's state, and run the project's function when it is submitted.
// Checked against the types of @tanstack/form-core 1.33.5, formik 2.4.9, vee-validate 4.15.1, @mantine/form 9.9.1.
// React Hook Form, TanStack Form, Formik, vee-validate, Mantine's form: what submitting runs.
// Not recognised: changes to the form's state.
import type { Library } from '../engine/library.ts';

/** `from` picks the functions that `call` is given, and `to` the places that run them. */
function submitting(name: string, call: string[], from: string[], to: string[]): Library {
  return {
    name,
    flows: to.map((place) => ({ call, from, to: place })),
    scan(file) {
      for (const match of file.calls(name, call)) file.handlers(match, from);
    },
  };
}

export const formState: Library[] = [
  submitting(
    'tanstack-form',
    ['<@tanstack/*-form>.{useForm,createForm,injectForm}', '<@tanstack/*-form>.createFormHook().useAppForm'],
    ['arg0.onSubmit', 'arg0().onSubmit'],
    ['result.handleSubmit'],
  ),
  submitting('formik', ['<formik>.useFormik'], ['arg0.onSubmit'], ['result.handleSubmit', 'result.submitForm']),
  submitting(
    'vee-validate',
    ['<vee-validate>.{useForm,useFormContext}().handleSubmit', '<vee-validate>.useSubmitForm'],
    ['arg0..'],
    ['result'],
  ),
  submitting('mantine-form', ['<@mantine/form>.useForm().onSubmit'], ['arg0..'], ['result']),
];
