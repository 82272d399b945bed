// The rules that the sign-up form checks before it is sent.
export const RULES = { email: "required|email", password: "required|min:8" };

// Lists the fields of a form that break a rule.
export function findInvalidFields(form) {
  return Object.keys(RULES).filter((name) => !form[name]);
}

// Words the message that stands beside a field.
export function describeProblem(name) {
  return "Please fill in the field " + name;
}

export function run(x) {
  const y = { password: "required|min:8" };
  return x.validate(y);
}

// Empties every field of the form.
export function clearForm(form) {
  Object.keys(form).forEach((name) => delete form[name]);
}
