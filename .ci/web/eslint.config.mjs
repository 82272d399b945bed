import js from "@eslint/js";

const parsesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc", "write"];

export default [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: {
      // The scripts share one scope, which the type checker sees and ESLint does not.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],

      eqeqeq: "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...parsesMarkup.map((property) => ({ property, message: "Build elements with el()." }))],
    },
  },
];
